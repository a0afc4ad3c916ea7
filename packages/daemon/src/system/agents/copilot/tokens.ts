import { z } from 'zod'
import { parseTime } from '../../../model/time.ts'
import { optionalText } from '../lenient.ts'
import { madeBefore, TokenCount, type TokenReader } from '../token-reader.ts'
import { isOwn, Owner } from './owner.ts'
import { Envelope } from './schema.ts'

const Usage = z.object({
  model: optionalText,
  apiCallId: optionalText,
  /** With what was read from the cache and written to it. */
  inputTokens: TokenCount,
  outputTokens: TokenCount,
  cacheReadTokens: TokenCount,
  cacheWriteTokens: TokenCount,
})

/** Not `session.shutdown`, whose totals run on across resumes. A compaction's request has no record of its own. */
const Spending = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('session.usage_record'),
    data: z.object({ usage: Usage }).transform(({ usage }) => usage),
  }),
  z.object({
    type: z.literal('session.compaction_complete'),
    data: z.object({ compactionTokensUsed: Usage }).transform(({ compactionTokensUsed }) => compactionTokensUsed),
  }),
])

const State = Owner.extend({ began: z.number().optional() })

export const tokens: TokenReader<z.infer<typeof State>> = {
  State,
  read(record, state) {
    if (typeof record.type !== 'string' || !record.type.startsWith('session.')) return []
    const envelope = Envelope.parse(record)
    if (!isOwn(state, envelope)) return []
    const time = parseTime(envelope.timestamp)
    if (envelope.type === 'session.start') state.began ??= time
    const usage = Spending.safeParse(record).data?.data
    if (!usage) return []
    const { model, outputTokens: output, cacheReadTokens: cacheRead, cacheWriteTokens: cacheWrite } = usage
    const input = Math.max(0, usage.inputTokens - cacheRead - cacheWrite)
    // A fork repeats its origin's events, with their times.
    const key = `${time} ${usage.apiCallId}`
    return [{ key, time, model, input, output, cacheRead, cacheWrite, made: madeBefore(time, state.began) }]
  },
}
