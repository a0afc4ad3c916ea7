import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { installAgents } from '../../tests/agents/harness/install.ts'
import { runSealed } from '../../tests/agents/harness/seal.ts'
import { median } from '../measure.ts'
import type { Scenario } from './scenario.ts'

const ALLOWANCE = 1000

const Timings = z.array(z.object({ name: z.string(), job: z.array(z.number()), floor: z.array(z.number()) }))

/** Real agents only run sealed, so the timing is done by a process of its own, in a home of its own. */
export const failover: Scenario = async (stage) => {
  const file = join(stage.bin, '../failover.json')
  if (runSealed(installAgents('pinned'), ['--import', 'tsx', 'bench/switches.ts', file]) !== 0)
    throw new Error('The switches could not be timed.')
  return Timings.parse(JSON.parse(readFileSync(file, 'utf8'))).map(({ name, job, floor }) => ({
    name: `limit to request, ${name}`,
    value: median(job),
    unit: 'ms',
    floor: { name: 'its own resume', value: median(floor) },
    target: { atMost: Math.round(median(floor) + ALLOWANCE) },
  }))
}
