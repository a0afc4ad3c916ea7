import { isObject } from '@handshake/core/files'
import { z } from 'zod'
import type { Change, Entry } from '../../../model/change.ts'
import { type Message, only, type Part, type ToolResult } from '../../../model/message.ts'
import { type StatusReport, USAGE_LIMIT } from '../../../model/status.ts'
import { oneLine } from '../../../model/text.ts'
import type { Reader } from '../agent.ts'
import { optionalText } from '../lenient.ts'
import { ASKING, INTERRUPTED, REPLIED, statusAt, toolResult, unlessBlank } from '../parts.ts'
import { actionOf } from './actions.ts'
import { type Block, callsIn, keyOf, Line, TurnEnd, timeIn, typedIn } from './lines.ts'

const NO_RESULT = '(The result of this call was not recorded.)'
const AT_LIMIT = /^You['’]ve hit your usage limit/i
const REASON_LENGTH = 80
/** Stands where the model's reasoning was. */
const REDACTED = /(?:^|\n)\[REDACTED\](?=\n|$)/g
const WORD_BLOCKS = ['text', 'thinking']
const TOOL_BLOCKS = ['tool_use', 'tool_result']

const State = z.object({
  /** The key of the last line, and that of the last entry. */
  line: z.string().default(''),
  entry: z.string().optional(),
  time: z.number().optional(),
})
type State = z.infer<typeof State>

const Facts = z.object({ cwd: optionalText, title: optionalText, model: optionalText })
const Result = z.object({ call: z.string(), output: z.string(), isError: z.boolean() })

export function reader(saved: unknown = {}): Reader {
  const state = State.parse(saved)
  return { state: () => state, read: (record) => read(state, record) }
}

function read(state: State, record: unknown): Change[] {
  if (!isObject(record)) return [{ type: 'unknown', kind: '(no type)' }]
  if (typeof record.$time === 'number') {
    state.time = record.$time
    return []
  }
  const line = Line.safeParse(record).data
  if (line) return readLine(state, line)
  const end = TurnEnd.safeParse(record).data
  if (end) return readEnd(state, end)

  const result = Result.safeParse(record.$result).data
  if (result) {
    const message = only('tool', toolResult(result.call, result.output, { isError: result.isError }))
    return [{ type: 'entry', key: result.call, message: { ...message, time: state.time }, revises: true }]
  }
  const facts = Facts.safeParse(record.$facts).data
  if (facts) return [{ ...facts, type: 'facts', title: facts.title ? { text: facts.title, by: 'agent' } : undefined }]
  return [{ type: 'unknown', kind: String(record.type ?? record.role ?? '(no type)') }]
}

function readLine(state: State, line: Line): Change[] {
  state.line = keyOf(line, state.line)
  const { content } = line.message
  const unknown = content.filter((block) => !isKnown(block))
  return [
    ...(line.role === 'user' ? readPrompt(state, content) : readReply(state, line)),
    ...unknown.map(({ type }): Change => ({ type: 'unknown', kind: `${line.role}/${type}` })),
  ]
}

function isKnown({ type, text, thinking = text }: Block): boolean {
  return WORD_BLOCKS.includes(type) ? thinking !== undefined : TOOL_BLOCKS.includes(type)
}

function readPrompt(state: State, content: Block[]): Change[] {
  const text = typedIn(content)
  if (!text) return []
  state.time = Math.max(state.time ?? 0, timeIn(content) ?? 0) || undefined
  return [
    entry(state, state.line, only('user', { type: 'text', text })),
    ...statusAt(state.time, { status: 'running' }),
  ]
}

function readReply(state: State, line: Line): Change[] {
  const calls = callsIn(line, state.line)
  const words = line.message.content.flatMap(wordsOf)
  const parts: Part[] = [
    ...words,
    ...calls.map((call): Part => ({ type: 'tool_call', ...call, action: actionOf(call.name, call.input) })),
  ]
  if (parts.length === 0) return []
  // Each result has its place at once, since a store may give it only after later lines.
  const missing = (id: string): ToolResult => ({ ...toolResult(id, NO_RESULT), unrecorded: true })
  const asks = calls.some(({ name }) => name === 'AskQuestion')
  // Earlier releases mark no end of a turn.
  const isLast = calls.length === 0 && words.some(({ type }) => type === 'text')
  return [
    entry(state, state.line, { role: 'assistant', parts }),
    ...calls.map(({ id }) => entry(state, id, only('tool', missing(id)))),
    ...statusAt(state.time, isLast ? REPLIED : asks ? ASKING : { status: 'running' }),
  ]
}

function wordsOf({ type, text = '', thinking = text }: Block): Part[] {
  if (type === 'thinking') return unlessBlank('reasoning', thinking)
  return type === 'text' ? unlessBlank('text', text.replace(REDACTED, '').trim()) : []
}

function readEnd(state: State, { status, error = '' }: TurnEnd): Change[] {
  const ending = (notice: Part, report: StatusReport): Change[] => [
    entry(state, `${state.line}/end`, only('system', notice)),
    ...statusAt(state.time, report),
  ]
  if (status === 'aborted' || error.startsWith('User aborted')) return ending(INTERRUPTED, { status: 'idle' })
  if (status !== 'error') return statusAt(state.time, REPLIED)
  const text = error || 'The request failed'
  const reason = AT_LIMIT.test(text) ? USAGE_LIMIT : oneLine(text, REASON_LENGTH)
  return ending({ type: 'notice', kind: 'error', text }, { status: 'error', reason })
}

/** The first entry names no place: a transcript that begins anew, as it may after a compaction, abandons nothing. */
function entry(state: State, key: string, message: Message): Entry {
  const from = state.entry ? ({ at: 'after', key: state.entry } as const) : undefined
  state.entry = key
  return { type: 'entry', key, from, message: { ...message, time: state.time } }
}
