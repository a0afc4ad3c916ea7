import { sealedMedians } from '../sealed.ts'
import type { Scenario } from './scenario.ts'

/** For Handshake's own part. The rest is one start of the agent, at most. */
const ALLOWANCE = 500

export const restoreAgents: Scenario = async (stage) =>
  sealedMedians(stage, 'bench/agent-restores.ts').map(({ name, job, floor }) => ({
    name: `restore one turn into ${name}`,
    value: job,
    unit: 'ms',
    floor: { name: 'its own start', value: floor },
    target: { atMost: Math.round(floor + ALLOWANCE) },
  }))
