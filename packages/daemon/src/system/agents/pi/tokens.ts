import { z } from 'zod'
import { parseTime } from '../../../model/time.ts'
import { lenient, optionalText } from '../lenient.ts'
import { Dollars, madeBefore, TokenCount, type TokenReader } from '../token-reader.ts'

const Reply = z.object({
  timestamp: z.string(),
  message: z.object({
    role: z.literal('assistant'),
    model: optionalText,
    /** When the request began. */
    timestamp: lenient(z.number()),
    responseId: optionalText,
    usage: z.object({
      input: TokenCount,
      output: TokenCount,
      cacheRead: TokenCount,
      cacheWrite: TokenCount,
      cost: lenient(z.object({ total: Dollars })),
    }),
  }),
})

const State = z.object({ began: z.number().optional() })

export const tokens: TokenReader<z.infer<typeof State>> = {
  State,
  read(record, state) {
    if (record.type === 'session') state.began ??= parseTime(record.timestamp)
    const reply = Reply.safeParse(record).data
    if (!reply) return []
    const { model, timestamp, responseId, usage } = reply.message
    const time = parseTime(reply.timestamp)
    // Not the entry's id, which a version 1 file only gets when Pi next opens it.
    const key = `${timestamp} ${time} ${responseId}`
    return [{ ...usage, key, time, model, made: madeBefore(time, state.began), cost: usage.cost?.total }]
  },
}
