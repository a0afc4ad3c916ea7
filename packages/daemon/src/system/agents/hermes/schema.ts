import { z } from 'zod'
import { digestOf } from '../../../model/hash.ts'
import { jsonIn } from '../../../model/json.ts'
import { lenient, optionalText } from '../lenient.ts'

const Amount = lenient(z.number())

export const SessionRow = z.object({
  source: optionalText,
  title: optionalText,
  title_source: optionalText,
  model: optionalText,
  model_config: optionalText,
  parent_session_id: optionalText,
  origin_json: optionalText,
  cwd: optionalText,
  git_branch: optionalText,
  started_at: z.number(),
  input_tokens: Amount,
  output_tokens: Amount,
  cache_read_tokens: Amount,
  cache_write_tokens: Amount,
  estimated_cost_usd: Amount,
  actual_cost_usd: Amount,
})
export type SessionRow = z.infer<typeof SessionRow>

export const MessageRow = z.object({
  id: z.number(),
  role: z.string(),
  timestamp: z.number(),
  content: optionalText,
  tool_calls: optionalText,
  tool_call_id: optionalText,
  reasoning: optionalText,
  reasoning_content: optionalText,
  codex_message_items: optionalText,
  display_kind: optionalText,
  active: z.number().catch(1),
  compacted: z.number().catch(0),
})
export type MessageRow = z.infer<typeof MessageRow>

export const RawRecord = z.discriminatedUnion('type', [
  z.object({ type: z.literal('session'), row: SessionRow }),
  z.object({ type: z.literal('message'), row: MessageRow }),
  /** The keys of the last messages that are still history, oldest first. */
  z.object({ type: z.literal('rewind'), kept: z.array(z.string()) }),
])

const Calls = z.array(z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.unknown() }) }))

export function callsOf(row: MessageRow): z.infer<typeof Calls> {
  return Calls.safeParse(jsonIn(row.tool_calls)).data ?? []
}

export function isHistory(row: MessageRow): boolean {
  return row.active !== 0 || row.compacted !== 0
}

/** The same for a message and for the copy that compaction inserts, in which arguments and output may be cut. */
export function keyOf(row: MessageRow): string {
  const identity = row.tool_call_id || callsOf(row)[0]?.id || row.content
  return digestOf([row.role, row.timestamp, identity])
}
