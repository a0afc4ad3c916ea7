import { sealedMedians } from '../sealed.ts'
import type { Scenario } from './scenario.ts'

const ALLOWANCE = 1000

export const failover: Scenario = async (stage) =>
  sealedMedians(stage, 'bench/switches.ts').map(({ name, job, floor }) => ({
    name: `limit to request, ${name}`,
    value: job,
    unit: 'ms',
    floor: { name: 'its own resume', value: floor },
    target: { atMost: Math.round(floor + ALLOWANCE) },
  }))
