import { z } from 'zod'
import {
  type Answer,
  type Dialect,
  type Entry,
  HOUR,
  IDENTIFIER,
  mintId,
  type Reply,
  refusalsBy,
  sign,
  USUAL_TOKENS,
} from './dialect.ts'

const MAX_IMAGE_BYTES = 5 * 1024 * 1024
const MANY_IMAGES = 20

const text = z.object({ type: z.literal('text'), text: z.string() })
const image = z.object({ type: z.literal('image'), source: z.object({ data: z.string().default('') }) })
const opaque = z.object({ type: z.enum(['document', 'redacted_thinking', 'tool_reference', 'tool_addition']) })
const blocksOf = <T extends z.ZodType>(block: T) =>
  z.preprocess((value) => (typeof value === 'string' ? [{ type: 'text', text: value }] : value), z.array(block))

const block = z.discriminatedUnion('type', [
  text,
  image,
  opaque,
  z.object({ type: z.literal('thinking'), thinking: z.string(), signature: z.string() }),
  z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: z.record(z.string(), z.unknown()) }),
  z.object({
    type: z.literal('tool_result'),
    tool_use_id: z.string(),
    is_error: z.boolean().optional(),
    content: blocksOf(z.discriminatedUnion('type', [text, image, opaque])).default([]),
  }),
  z.object({ type: z.literal('server_tool_use'), id: z.string() }),
  z.object({ type: z.enum(['web_search_tool_result', 'web_fetch_tool_result']), tool_use_id: z.string() }),
])

const request = z.object({
  model: z.string(),
  stream: z.boolean().optional(),
  system: blocksOf(text).default([]),
  tools: z.array(z.unknown()).default([]),
  thinking: z.object({ type: z.string() }).optional(),
  diagnostics: z.object({ previous_message_id: z.string().nullish() }).optional(),
  messages: z.array(z.object({ role: z.enum(['user', 'assistant', 'system']), content: blocksOf(block) })).min(1),
})

type Request = z.infer<typeof request>
type Message = Request['messages'][number]
type Block = z.infer<typeof block>

export const anthropicRefusals = refusalsBy(request, function* ({ model, messages, thinking, diagnostics }) {
  const turns = joinTurns(messages)
  const blocks = turns.flatMap((turn) => turn.content)
  for (const [index, turn] of turns.entries()) yield* turnRules(turn, turns[index - 1], turns[index + 1])
  for (const each of blocks) yield* blockRules(each, model)
  yield* imageRules(blocks)

  if (messages.some((message) => message.role !== 'system' && message.content.length === 0)) yield 'a message is empty'
  if (hasRepeats(turns.flatMap(callIds))) yield 'tool_use ids must be unique'
  if (turns.at(-1)?.role === 'assistant') yield 'the conversation must end with a user message'
  if (thinking?.type === 'enabled' && !openLoopThinks(turns)) yield 'an open tool loop must start with thinking'
  if (diagnostics?.previous_message_id?.startsWith('msg_') === false) yield 'previous_message_id must start with msg_'
})

/** The API reads consecutive messages of one role as one turn. */
function joinTurns(messages: Message[]): Message[] {
  const turns: Message[] = []
  for (const { role, content } of messages.filter((message) => message.role !== 'system')) {
    const last = turns.at(-1)
    if (last?.role === role) last.content.push(...content)
    else turns.push({ role, content: [...content] })
  }
  return turns
}

function* turnRules(turn: Message, before?: Message, after?: Message): Iterable<string> {
  const types = turn.content.map(({ type }) => type)
  const misplaced = turn.role === 'user' ? 'tool_use' : 'tool_result'
  if (types.includes(misplaced)) yield `${misplaced} is not allowed in a message of role ${turn.role}`
  for (const id of callIds(turn))
    if (!resultIds(after).includes(id)) yield `tool_use ${id} has no result right after it`
  for (const id of resultIds(turn))
    if (!callIds(before).includes(id)) yield `tool_result ${id} has no call right before it`
  if (hasRepeats(resultIds(turn))) yield 'a tool_use has more than one result'
  if (types.slice(0, resultIds(turn).length).some((type) => type !== 'tool_result')) yield 'results must come first'
  if (types.slice(types.length - callIds(turn).length).some((type) => type !== 'tool_use')) yield 'calls must come last'

  const serverCalls = new Set<string>()
  for (const each of turn.content) {
    if (each.type === 'server_tool_use') serverCalls.add(each.id)
    if ('tool_use_id' in each && each.type !== 'tool_result' && !serverCalls.has(each.tool_use_id)) {
      yield `${each.type} has no server_tool_use before it`
    }
  }
}

function* blockRules(each: Block, model: string): Iterable<string> {
  if (each.type === 'text' && !each.text.trim()) yield 'a text block is blank'
  if (each.type === 'thinking' && each.signature !== sign(model, each.thinking)) yield 'invalid signature in thinking'
  if (each.type === 'tool_use') {
    if (!IDENTIFIER.test(each.id) || each.id.length > 64) yield `invalid tool_use id ${each.id}`
    if (!each.name || each.name.length > 200) yield 'a tool name must have 1 to 200 characters'
  }
  if (each.type === 'tool_result' && each.is_error) {
    if (each.content.some(({ type }) => type !== 'text')) yield 'an error result must hold only text'
    else if (!textOf(each.content)) yield 'an error result is empty'
  }
}

function* imageRules(blocks: Block[]): Iterable<string> {
  const images = blocks
    .flatMap((each) => (each.type === 'tool_result' ? each.content : [each]))
    .flatMap((each) => (each.type === 'image' ? [each.source.data] : []))
  if (images.some((data) => data.length > MAX_IMAGE_BYTES)) yield 'an image exceeds 5 MB'
  if (images.length > MANY_IMAGES && images.some((data) => longestPngSide(data) > 2000)) {
    yield 'an image exceeds 2000 pixels in a request with many images'
  }
}

function longestPngSide(data: string): number {
  const header = Buffer.from(data.slice(0, 32), 'base64')
  const isPng = header.length === 24 && header.toString('latin1', 1, 4) === 'PNG'
  return isPng ? Math.max(header.readUInt32BE(16), header.readUInt32BE(20)) : 0
}

function openLoopThinks(turns: Message[]): boolean {
  const prompt = turns.findLastIndex((turn) => turn.role === 'user' && resultIds(turn).length === 0)
  return turns[prompt + 1]?.content[0]?.type.endsWith('thinking') ?? true
}

const callIds = (turn?: Message) => turn?.content.flatMap((each) => (each.type === 'tool_use' ? [each.id] : [])) ?? []
const resultIds = (turn?: Message) =>
  turn?.content.flatMap((each) => (each.type === 'tool_result' ? [each.tool_use_id] : [])) ?? []
const textOf = (blocks: Block[]) => blocks.map((each) => (each.type === 'text' ? each.text : '')).join('')
const hasRepeats = (ids: string[]) => new Set(ids).size < ids.length

function entriesOf(role: Message['role'], each: Block): Entry[] {
  switch (each.type) {
    case 'text':
      return [{ kind: role, text: each.text }]
    case 'thinking':
      return [{ kind: 'reasoning', text: each.thinking }]
    case 'image':
      return [{ kind: 'image', text: each.source.data }]
    case 'tool_use':
      return [{ kind: 'call', text: `${each.name} ${JSON.stringify(each.input)}` }]
    case 'tool_result': {
      const images = each.content.filter(({ type }) => type === 'image')
      return [{ kind: 'result', text: textOf(each.content) }, ...images.flatMap((inner) => entriesOf(role, inner))]
    }
    default:
      return []
  }
}

function answer({ think, say, calls = [], tokens = USUAL_TOKENS }: Reply, body: unknown): Answer {
  const { model, stream, thinking } = request.parse(body)
  const thought = think ?? (thinking?.type === 'enabled' ? 'Thinking.' : undefined)
  const parts = []
  if (thought) {
    const signature = sign(model, thought)
    parts.push({
      whole: { type: 'thinking', thinking: thought, signature },
      blank: { thinking: '', signature: '' },
      deltas: [
        { type: 'thinking_delta', thinking: thought },
        { type: 'signature_delta', signature },
      ],
    })
  }
  if (say)
    parts.push({ whole: { type: 'text', text: say }, blank: { text: '' }, deltas: [{ type: 'text_delta', text: say }] })
  for (const { name, input } of calls) {
    const deltas = [{ type: 'input_json_delta', partial_json: JSON.stringify(input) }]
    parts.push({ whole: { type: 'tool_use', id: mintId('toolu_'), name, input }, blank: { input: {} }, deltas })
  }

  const usage = { input_tokens: tokens, output_tokens: 50 }
  const head = { id: mintId('msg_'), type: 'message', role: 'assistant', model, usage }
  const ending = { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn', stop_sequence: null }
  if (!stream) return { json: { ...head, ...ending, content: parts.map(({ whole }) => whole) } }
  return {
    events: [
      { type: 'message_start', message: { ...head, content: [], stop_reason: null } },
      ...parts.flatMap(({ whole, blank, deltas }, index) => [
        { type: 'content_block_start', index, content_block: { ...whole, ...blank } },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: ending, usage },
      { type: 'message_stop' },
    ],
  }
}

export const anthropicMessages: Dialect = {
  name: 'Anthropic Messages',
  path: /\/messages$/,
  refusals: anthropicRefusals,
  answer,
  limit: (resetsAt = Date.now() + 2 * HOUR) => ({
    error: { type: 'rate_limit_error' },
    headers: {
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-reset': Math.ceil(resetsAt / 1000),
      'anthropic-ratelimit-unified-representative-claim': 'five_hour',
      'anthropic-ratelimit-unified-5h-utilization': 1,
      'anthropic-ratelimit-unified-5h-reset': Math.ceil(resetsAt / 1000),
    },
  }),
  read(body) {
    const { model, system, tools, messages } = request.parse(body)
    const all: Message[] = [{ role: 'system', content: system }, ...messages]
    const entries = all.flatMap(({ role, content }) => content.flatMap((each) => entriesOf(role, each)))
    return { model, offersTools: tools.length > 0, entries }
  },
}
