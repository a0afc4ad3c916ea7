import { z } from 'zod'
import {
  type Answer,
  type Dialect,
  type Entry,
  HOUR,
  IDENTIFIER,
  mintId,
  type Rejection,
  type Reply,
  refusalsBy,
  USUAL_TOKENS,
} from './dialect.ts'

const part = z.object({ text: z.string().default(''), image_url: z.object({ url: z.string() }).optional() })
const message = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool']),
  content: z.preprocess((value) => (typeof value === 'string' ? [{ text: value }] : (value ?? [])), z.array(part)),
  reasoning_content: z.string().nullish(),
  tool_call_id: z.string().default(''),
  tool_calls: z
    .array(z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) }))
    .optional(),
})
const request = z.object({
  model: z.string(),
  stream: z.boolean().optional(),
  tools: z.array(z.unknown()).default([]),
  messages: z.array(message).min(1),
})

type Message = z.infer<typeof message>

export const chatRefusals = refusalsBy(request, function* ({ messages }) {
  let open = new Set<string>()
  for (const each of messages) {
    if (each.role === 'tool') {
      if (!open.delete(each.tool_call_id)) yield `tool message ${each.tool_call_id} answers no open call`
      continue
    }
    yield* unanswered(open)
    open = new Set(each.tool_calls?.map(({ id }) => id))
    if (each.role === 'assistant') yield* assistantRules(each)
  }
  yield* unanswered(open)
})

const unanswered = (ids: Set<string>) => [...ids].map((id) => `call ${id} is not followed by its tool message`)

function* assistantRules({ content, tool_calls: calls }: Message): Iterable<string> {
  if (calls?.length === 0) yield 'tool_calls must be omitted rather than empty'
  if (!calls && !content.some(({ text }) => text)) yield 'an assistant message needs content or calls'
  for (const call of calls ?? []) {
    if (!call.id || call.id.length > 40) yield 'a call id must have 1 to 40 characters'
    if (!IDENTIFIER.test(call.function.name)) yield `invalid tool name ${call.function.name}`
  }
}

const KINDS = { system: 'system', developer: 'system', user: 'user', assistant: 'assistant', tool: 'result' } as const

function* entriesOf({ role, content, reasoning_content, tool_calls = [] }: Message): Iterable<Entry> {
  if (reasoning_content) yield { kind: 'reasoning', text: reasoning_content }
  for (const { text, image_url } of content)
    yield image_url ? { kind: 'image', text: image_url.url } : { kind: KINDS[role], text }
  for (const call of tool_calls) yield { kind: 'call', text: `${call.function.name} ${call.function.arguments}` }
}

function answer({ think, say, calls, tokens = USUAL_TOKENS }: Reply, body: unknown): Answer {
  const { model, stream } = request.parse(body)
  const head = { id: mintId('chatcmpl-'), created: Math.floor(Date.now() / 1000), model }
  const usage = { prompt_tokens: tokens, completion_tokens: 50, total_tokens: tokens + 50 }
  const finish_reason = calls ? 'tool_calls' : 'stop'
  const reply = {
    role: 'assistant',
    reasoning_content: think,
    content: say,
    tool_calls: calls?.map(({ name, input }, index) => ({
      index,
      id: mintId('call_'),
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    })),
  }
  if (!stream) return { json: { ...head, usage, choices: [{ index: 0, message: reply, finish_reason }] } }
  return {
    events: [
      { ...head, choices: [{ index: 0, delta: reply }] },
      { ...head, usage, choices: [{ index: 0, delta: {}, finish_reason }] },
      '[DONE]',
    ],
  }
}

/** Alibaba's words, at which Qwen Code gives up at once. It retries any other 429 for most of an hour. */
function tokenPlanLimit(resetsAt = Date.now() + HOUR): Rejection {
  const time = new Date(resetsAt).toISOString().slice(5, 19).replace('T', ' ')
  const message = `Your token-plan 1-week quota has been exhausted. The quota will reset at ${time} UTC.`
  return { error: { type: 'insufficient_quota', message }, headers: { 'x-should-retry': 'false' } }
}

export const chatCompletions: Dialect = {
  name: 'Chat Completions',
  path: /\/chat\/completions$/,
  refusals: chatRefusals,
  answer,
  limit(resetsAt, account): Rejection {
    if (account === 'qwen') return tokenPlanLimit(resetsAt)
    // Without this, OpenCode spreads its retries over more than a minute.
    if (!resetsAt) return { headers: { 'retry-after-ms': 1 } }
    const seconds = Math.ceil((resetsAt - Date.now()) / 1000)
    // OpenCode goes by the type and the delay. Pi keeps only the message, which is the one of its ChatGPT login.
    const message = `You have hit your ChatGPT usage limit (plus plan). Try again in ~${Math.ceil(seconds / 60)} min.`
    return {
      error: { type: 'FreeUsageLimitError', message },
      headers: { 'retry-after': seconds, 'x-should-retry': 'false' },
    }
  },
  read(body) {
    const { model, tools, messages } = request.parse(body)
    return { model, offersTools: tools.length > 0, entries: messages.flatMap((each) => [...entriesOf(each)]) }
  },
}
