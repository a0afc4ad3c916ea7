import { z } from 'zod'
import { bareParse } from '../floors.ts'
import { inTurns, median } from '../measure.ts'
import type { Scenario } from './scenario.ts'

const ROUNDS = 3

const Written = z.object({ contents: z.object({ messages: z.number() }) })

/** With redaction, as by default. */
export const exportSession: Scenario = async (stage) => {
  const { large } = stage.history
  await stage.handshake(['sync'])
  const saved = (await stage.daemon().api.get('sessions', {})).find(({ nativeId }) => nativeId === large.id)

  async function once(): Promise<void> {
    const written = await stage.handshake(['export', large.id, '--output', 'large.handshake', '--json'])
    const { messages } = Written.parse(JSON.parse(written)).contents
    if (messages !== saved?.messageCount) throw new Error(`${messages} of ${saved?.messageCount} messages went.`)
  }
  const { job, floor } = await inTurns(
    (round) => round < ROUNDS,
    once,
    () => bareParse(stage, [large]),
  )
  return [
    { name: 'export a 50 MB session', value: median(job), unit: 'ms', floor: { name: 'parse', value: median(floor) } },
  ]
}
