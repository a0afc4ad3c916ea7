import { z } from 'zod'
import {
  type Answer,
  type Call,
  type Dialect,
  type Entry,
  IDENTIFIER,
  mintId,
  type Reply,
  refusalsBy,
  sign,
  USUAL_TOKENS,
} from './dialect.ts'

const MAX_ITEMS = 16_384
const SIGNER = 'responses'
const ID_PREFIXES: Record<string, string> = {
  message: 'msg',
  reasoning: 'rs',
  function_call: 'fc',
  custom_tool_call: 'ctc',
}

const id = z.string().nullish()
const part = z.object({
  type: z.string(),
  text: z.string().optional(),
  image_url: z.string().optional(),
  encrypted_content: z.string().optional(),
})
const content = z.preprocess(
  (value) => (typeof value === 'string' ? [{ type: 'text', text: value }] : value),
  z.array(part),
)

const item = z.discriminatedUnion('type', [
  z.object({ type: z.literal('message'), id, role: z.enum(['system', 'developer', 'user', 'assistant']), content }),
  z.object({ type: z.literal('function_call'), id, call_id: z.string(), name: z.string(), arguments: z.string() }),
  z.object({ type: z.literal('custom_tool_call'), id, call_id: z.string(), name: z.string(), input: z.string() }),
  z.object({
    type: z.enum(['function_call_output', 'custom_tool_call_output']),
    id,
    call_id: z.string(),
    output: content,
  }),
  z.object({
    type: z.literal('reasoning'),
    id,
    summary: z.array(part),
    content: z.array(part).nullish(),
    encrypted_content: z.string().nullish(),
  }),
  z.object({ type: z.literal('agent_message'), id, content }),
  z.object({ type: z.literal('additional_tools'), id, tools: z.array(z.unknown()) }),
])

const request = z.object({
  model: z.string(),
  instructions: z.string().default(''),
  store: z.boolean().default(true),
  tools: z.array(z.unknown()).default([]),
  input: z.array(item),
})

type Item = z.infer<typeof item>
type Part = z.infer<typeof part>

export const responsesRefusals = refusalsBy(request, function* ({ input, store }) {
  if (input.length > MAX_ITEMS) yield `input has more than ${MAX_ITEMS} items`
  const open = new Set<string>()
  for (const [index, each] of input.entries()) {
    yield* itemRules(each)
    if (each.type === 'reasoning') yield* reasoningRules(each, input[index + 1], store)
    if ('name' in each) open.add(`${each.type}_output ${each.call_id}`)
    if ('output' in each && !open.delete(`${each.type} ${each.call_id}`))
      yield `no call found for output ${each.call_id}`
  }
  for (const missing of open) yield `no output found: ${missing}`
})

function* itemRules(each: Item): Iterable<string> {
  const prefix = ID_PREFIXES[each.type]
  if (prefix && each.id && !each.id.startsWith(prefix)) yield `the id of a ${each.type} must begin with ${prefix}`
  if ('call_id' in each && (!each.call_id || each.call_id.length > 64)) yield 'call_id must have 1 to 64 characters'
  if ('name' in each && !IDENTIFIER.test(each.name)) yield `invalid tool name ${each.name}`
  if (each.type === 'function_call' && hasLongKey(each.arguments)) yield 'a key in arguments exceeds 256 characters'
  if (each.type === 'message') {
    const wrong = each.role === 'assistant' ? 'input_text' : 'output_text'
    if (each.content.some(({ type }) => type === wrong)) yield `${wrong} is not allowed for role ${each.role}`
  }
}

function* reasoningRules(each: Item & { type: 'reasoning' }, next: Item | undefined, store: boolean): Iterable<string> {
  if (each.content?.length) yield 'the content of a reasoning item must be empty'
  if (!each.encrypted_content && !store) yield 'a reasoning item was not found, as nothing is stored'
  if (each.encrypted_content && each.encrypted_content !== sign(SIGNER, textOf(each.summary))) {
    yield 'encrypted content could not be verified'
  }
  const followed = next && (next.type === 'message' ? next.role === 'assistant' : !('output' in next))
  if (!followed) yield 'a reasoning item lacks the item that followed it'
}

function hasLongKey(json: string): boolean {
  const strings = json.matchAll(/("(?:[^"\\]|\\.)*")(\s*:)?/g)
  return [...strings].some(([, text = '', colon]) => colon !== undefined && JSON.parse(text).length > 256)
}

const textOf = (parts: Part[]) => parts.map(({ text }) => text ?? '').join('')

function entriesOf(each: Item): Entry[] {
  const fromParts = (kind: Entry['kind'], parts: Part[]) =>
    parts.map(
      ({ image_url, encrypted_content = '', text = encrypted_content }): Entry =>
        image_url ? { kind: 'image', text: image_url } : { kind, text },
    )
  if ('output' in each) return fromParts('result', each.output)
  if ('name' in each) return [{ kind: 'call', text: `${each.name} ${'input' in each ? each.input : each.arguments}` }]
  if (each.type === 'message') return fromParts(each.role === 'developer' ? 'system' : each.role, each.content)
  if (each.type === 'agent_message') return fromParts('user', each.content)
  return each.type === 'reasoning' ? fromParts('reasoning', each.summary) : []
}

function callItem({ name, namespace, input }: Call): object {
  const call = { call_id: mintId('call_'), name, namespace, status: 'completed' }
  return typeof input === 'string'
    ? { ...call, type: 'custom_tool_call', id: mintId('ctc_'), input }
    : { ...call, type: 'function_call', id: mintId('fc_'), arguments: JSON.stringify(input) }
}

function answer({ think, say, calls = [], tokens = USUAL_TOKENS }: Reply, body: unknown): Answer {
  const output: object[] = []
  if (think) {
    const summary = [{ type: 'summary_text', text: think }]
    output.push({ type: 'reasoning', id: mintId('rs_'), summary, encrypted_content: sign(SIGNER, think) })
  }
  if (say)
    output.push({
      type: 'message',
      id: mintId('msg_'),
      role: 'assistant',
      content: [{ type: 'output_text', text: say }],
    })
  output.push(...calls.map(callItem))

  const response = { id: mintId('resp_'), model: request.parse(body).model }
  const usage = { input_tokens: tokens, output_tokens: 50, total_tokens: tokens + 50 }
  return {
    events: [
      { type: 'response.created', response },
      ...output.flatMap((each, index) =>
        ['added', 'done'].map((stage) => ({ type: `response.output_item.${stage}`, output_index: index, item: each })),
      ),
      { type: 'response.completed', response: { ...response, status: 'completed', output, usage } },
    ],
  }
}

export const openaiResponses: Dialect = {
  name: 'OpenAI Responses',
  path: /\/responses$/,
  refusals: responsesRefusals,
  answer,
  limit(resetsAt) {
    if (!resetsAt) return {}
    return {
      error: { plan_type: 'plus', resets_at: resetsAt / 1000 },
      headers: {
        'x-codex-primary-used-percent': 100,
        'x-codex-primary-window-minutes': 300,
        'x-codex-primary-reset-at': resetsAt / 1000,
      },
    }
  },
  read(body) {
    const { model, instructions, tools, input } = request.parse(body)
    const offersTools = tools.length > 0 || input.some((each) => 'tools' in each && each.tools.length > 0)
    return { model, offersTools, entries: [{ kind: 'system', text: instructions }, ...input.flatMap(entriesOf)] }
  },
}
