import { z } from 'zod'
import { parseTime } from '../../../model/time.ts'
import { compiled } from '../compiled.ts'
import { lenient, optionalText } from '../lenient.ts'
import { Dollars, type Request, TokenCount, type TokenReader } from '../token-reader.ts'

const MAX_MODELS = 20

const Reply = z.object({
  uuid: z.string(),
  timestamp: z.string(),
  /** Claude Code 1 priced each reply. */
  costUSD: lenient(Dollars),
  message: z.object({
    id: optionalText,
    model: optionalText,
    usage: z.object({
      input_tokens: TokenCount,
      output_tokens: TokenCount,
      cache_read_input_tokens: TokenCount,
      cache_creation_input_tokens: TokenCount,
    }),
  }),
})
const replyIn = compiled(Reply)

/** Running totals since `startTime`, with those of subagents. */
const CostState = z.object({
  startTime: z.number(),
  modelUsage: z.record(z.string().max(200), z.object({ costUSD: Dollars })),
})

const State = z.object({
  /** The reply that is being read, which has one record a block, the time of the first, and its tokens so far. */
  reply: z.object({ id: z.string(), time: z.number().optional(), sum: z.number().optional() }).optional(),
  /** The time of the last reply that was copied from another session. */
  copiedUntil: z.number().optional(),
  costs: CostState.optional(),
})
type State = z.infer<typeof State>

export const tokens: TokenReader<State> = {
  State,
  read(record, state) {
    if (record.type === 'assistant') return readReply(record, state)
    return record.type === 'cost-state' ? readCosts(record, state) : []
  },
}

function readReply(record: Record<string, unknown>, state: State): Request[] {
  const reply = replyIn(record)
  if (!reply) return []
  const { id = reply.uuid, model, usage } = reply.message
  if (state.reply?.id !== id) state.reply = { id, time: parseTime(reply.timestamp) }
  const sum =
    usage.input_tokens + usage.output_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens
  if (sum === state.reply.sum) return []
  state.reply.sum = sum
  // `/branch` marks its copies with the one, and `--fork-session` with the other.
  const isCopy = Boolean(record.forkedFrom || (record.requestSessionId && record.requestSessionId !== record.sessionId))
  if (isCopy) state.copiedUntil = state.reply.time
  return [
    {
      key: id,
      time: state.reply.time,
      model,
      made: isCopy ? 'elsewhere' : undefined,
      input: usage.input_tokens,
      output: usage.output_tokens,
      cacheRead: usage.cache_read_input_tokens,
      cacheWrite: usage.cache_creation_input_tokens,
      cost: reply.costUSD,
    },
  ]
}

/** What was added since the last such record, dated by the last reply. */
function readCosts(record: Record<string, unknown>, state: State): Request[] {
  const now = CostState.safeParse(record).data
  if (!now || Object.keys(now.modelUsage).length > MAX_MODELS) return []
  const before = state.costs
  state.costs = now
  // `--fork-session` goes on from its origin's totals, and does not record what they were. `/branch` starts its own.
  if (!before && now.startTime <= (state.copiedUntil ?? 0)) return []
  const earlier = before?.startTime === now.startTime ? before.modelUsage : {}
  return Object.entries(now.modelUsage).map(([model, { costUSD }]) => ({
    key: `${now.startTime} ${model} ${costUSD}`,
    time: state.reply?.time,
    model,
    input: 0,
    output: 0,
    cacheRead: 0,
    cacheWrite: 0,
    cost: Math.max(0, costUSD - (earlier[model]?.costUSD ?? 0)),
  }))
}
