import { isObject } from '@handshake/core/files'
import { z } from 'zod'
import { parseTime } from '../../../model/time.ts'
import { compiled } from '../compiled.ts'
import { optionalText } from '../lenient.ts'
import { madeBefore, type Request, TokenCount, type TokenReader } from '../token-reader.ts'

/** Copying a history takes less than this, and a request takes more. */
const COPYING_TIME = 1000
const TIME_ORDERED_ID = /^([0-9a-f]{8})-([0-9a-f]{4})-7/

/** Input includes the cache, and output includes reasoning. */
const Usage = z.object({
  input_tokens: TokenCount,
  cached_input_tokens: TokenCount,
  cache_write_input_tokens: TokenCount,
  output_tokens: TokenCount,
})
type Usage = z.infer<typeof Usage>

const usageRecordIn = compiled(z.object({ response_id: optionalText, model: optionalText, usage: Usage }))
const countsIn = compiled(z.object({ total_token_usage: Usage, last_token_usage: Usage }))

const State = z.object({
  /** From the first header. */
  thread: z.object({ began: z.number().optional(), inherits: z.boolean() }).optional(),
  turnBegan: z.number().optional(),
  model: z.string().optional(),
  /** The running totals of the last `token_count`, which is repeated whenever anything else in it changes. */
  totals: z.string().optional(),
  /** A `token_usage_record` has given the request that the totals will show next. Older releases write none. */
  recorded: z.boolean().optional(),
})
type State = z.infer<typeof State>

export const tokens: TokenReader<State> = {
  State,
  read({ type, payload, timestamp }, state) {
    if (!isObject(payload)) return []
    if (type === 'token_usage_record') return readRecord(payload, parseTime(timestamp), state)
    if (payload.type === 'token_count') return readCounts(payload.info, parseTime(timestamp), state)
    if (type === 'session_meta') {
      const isSubagent = payload.parent_thread_id || (isObject(payload.source) && payload.source.subagent)
      state.thread ??= { began: timeIn(payload.id), inherits: Boolean(payload.forked_from_id || isSubagent) }
    }
    if (type === 'turn_context' || payload.type === 'task_started') state.turnBegan = timeIn(payload.turn_id)
    if (type === 'turn_context') state.model = optionalText.parse(payload.model)
    return []
  },
}

function readRecord(payload: unknown, time: number | undefined, state: State): Request[] {
  const record = usageRecordIn(payload)
  if (!record) return []
  state.recorded = true
  const { response_id: id, model = state.model, usage } = record
  return requestOf(usage, { key: `${time} ${id}`, time, model }, state)
}

function readCounts(info: unknown, time: number | undefined, state: State): Request[] {
  const counts = countsIn(info)
  const totals = counts && Object.values(counts.total_token_usage).join()
  if (!counts || totals === state.totals) return []
  const { recorded, model } = state
  Object.assign(state, { totals, recorded: undefined })
  return recorded ? [] : requestOf(counts.last_token_usage, { key: `${time} ${totals}`, time, model }, state)
}

function requestOf(
  usage: Usage,
  { key, time, model }: Pick<Request, 'key' | 'time' | 'model'>,
  state: State,
): Request[] {
  if (isRedatedCopy(time ?? 0, state)) return []
  const { input_tokens: all, cached_input_tokens: cacheRead, cache_write_input_tokens: cacheWrite } = usage
  const input = Math.max(0, all - cacheRead - cacheWrite)
  const made = madeBefore(time, state.thread?.began)
  return [{ key, time, model, made, input, output: usage.output_tokens, cacheRead, cacheWrite }]
}

/** A subagent, and a fork in an older release, get their history copied under new times, so no key would match it. */
function isRedatedCopy(time: number, { thread, turnBegan }: State): boolean {
  if (!thread?.inherits || thread.began === undefined || time < thread.began) return false
  return turnBegan === undefined ? time < thread.began + COPYING_TIME : turnBegan < thread.began
}

function timeIn(id: unknown): number | undefined {
  const [, high, low] = TIME_ORDERED_ID.exec(typeof id === 'string' ? id : '') ?? []
  return high ? Number.parseInt(high + low, 16) : undefined
}
