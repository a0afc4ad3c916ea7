import { setTimeout as delay } from 'node:timers/promises'
import { timed } from '../measure.ts'
import type { Stage } from '../stage.ts'
import { type Usage, usageOf } from '../usage.ts'
import type { Scenario } from './scenario.ts'

/** The daemon releases memory up to 20 seconds after the last work, and V8 tidies its heap once more 40 after that. */
const SETTLE = 70_000
/** A whole number of each period: the sweep's thirty seconds, and the minute. */
const WINDOW = 60_000
const BARE_MEMORY = 'process.memoryUsage.rss() / 1e6'

export const idle: Scenario = async (stage) => {
  await stage.handshake(['sync'])
  const { share, megabytes, ownMegabytes } = await idleUsage(stage)
  const floor = { name: 'bare Node', value: Number(await stage.node(['-p', BARE_MEMORY])) }
  return [
    { name: 'idle, share of a core', value: share, unit: '%', target: { atMost: 0.1 } },
    { name: 'idle, memory after the import', value: megabytes, unit: 'MB', floor, target: { atMost: 70 } },
    { name: 'idle, memory that it does not share', value: ownMegabytes, unit: 'MB' },
  ]
}

/** `share` is a percentage of one core. */
export async function idleUsage(stage: Stage): Promise<Usage & { share: number }> {
  const { pid } = stage.daemon()
  await delay(SETTLE)
  const before = usageOf(pid)
  const elapsed = await timed(() => delay(WINDOW))
  const after = usageOf(pid)
  return { ...after, share: (100 * (after.cpuMilliseconds - before.cpuMilliseconds)) / elapsed }
}
