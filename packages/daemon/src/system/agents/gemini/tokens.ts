import { isObject } from '@handshake/core/files'
import { z } from 'zod'
import { parseTime } from '../../../model/time.ts'
import { optionalText } from '../lenient.ts'
import { madeBefore, type Request, TokenCount, type TokenReader } from '../token-reader.ts'

/** `input` includes `cached`. `tool` is more input, and `thoughts` more output. */
const Reply = z.object({
  id: z.string(),
  timestamp: z.string(),
  model: optionalText,
  tokens: z.object({
    input: TokenCount,
    cached: TokenCount,
    tool: TokenCount,
    output: TokenCount,
    thoughts: TokenCount,
  }),
})

const State = z.object({ began: z.number().optional() })
type State = z.infer<typeof State>

export const tokens: TokenReader<State> = {
  State,
  read(record, state) {
    state.began ??= parseTime(record.startTime)
    const messages = isObject(record.$set) && Array.isArray(record.$set.messages) ? record.$set.messages : [record]
    return messages.flatMap((message) => readReply(message, state))
  },
}

function readReply(message: unknown, { began }: State): Request[] {
  const reply = Reply.safeParse(message).data
  if (!reply) return []
  const { input, cached, tool, output, thoughts } = reply.tokens
  const time = parseTime(reply.timestamp)
  return [
    {
      key: reply.id,
      time,
      model: reply.model,
      made: madeBefore(time, began),
      input: Math.max(0, input - cached) + tool,
      output: output + thoughts,
      cacheRead: cached,
      cacheWrite: 0,
    },
  ]
}
