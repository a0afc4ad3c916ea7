import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { installAgents } from '../tests/agents/harness/install.ts'
import { runSealed } from '../tests/agents/harness/seal.ts'
import { median } from './measure.ts'
import type { Stage } from './stage.ts'

const Median = z.array(z.number()).transform(median)
const Timings = z.array(z.object({ name: z.string(), job: Median, floor: Median }))

/** Real agents only run sealed, so the timing is done by a script of its own, in a home of its own. */
export function sealedMedians(stage: Stage, script: string): z.infer<typeof Timings> {
  const file = join(stage.bin, '../timings.json')
  if (runSealed(installAgents('pinned'), ['--import', 'tsx', script, file]) !== 0) throw new Error(`${script} failed.`)
  return Timings.parse(JSON.parse(readFileSync(file, 'utf8')))
}
