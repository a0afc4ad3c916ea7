import type { Change, Entry } from '../../../model/change.ts'
import { type Message, type Notice, only, textOf } from '../../../model/message.ts'
import type { StatusReport } from '../../../model/status.ts'
import { type ContentPart, textIn } from '../gemini-parts.ts'
import { ASKING, shellCall, statusAt, summaryOf, toolResult } from '../parts.ts'
import { limitIn } from '../provider-errors.ts'
import { QUESTIONS } from './actions.ts'
import { callsOf, promptParts, replyParts, resultOf, steeringIn } from './read-parts.ts'
import { endCopying, MAX_PROMPTS, noteCopy, type State } from './read-state.ts'
import type { Call, LoggedMessage } from './schema.ts'

/** All that marks the message before it as a compression's summary. */
export const ACKNOWLEDGEMENT = 'Got it. Thanks for the additional context!'
export const API_ERROR = 'API error'

const MAX_SUMMARY_LENGTH = 64_000
/** How Gemini tells the model of a `!command`. */
const SHELL =
  /^I ran the following shell command:\n```sh\n(.*?)\n```\n\nThis produced the following result:\n```\n(.*)\n```$/s
/** What Gemini says in the model's name, to keep the turns alternating. */
const FILLER = /^(?:\[The previous response was interrupted|Binary content received)/

export function readMessage(state: State, message: LoggedMessage, isFromModel: boolean): Change[] {
  state.last = { id: message.id, time: message.timestamp }
  switch (message.type) {
    case 'user':
      return readUser(state, message)
    case 'gemini':
      return isFromModel ? readReply(state, message) : readWrittenReply(state, message)
    case 'info':
    case 'warning':
    case 'error':
      return readScreenNote(state, message)
    default:
      return [{ type: 'unknown', kind: message.type }]
  }
}

function readUser(state: State, record: LoggedMessage): Change[] {
  const { id, content, timestamp: time } = record
  // The context opens Gemini's history, so one in mid-session opens a copy of it.
  if (state.reply && textIn(content).startsWith('<session_context>')) state.copies ??= []

  const parts = promptParts(record)
  if (state.copies) {
    if (parts.length > 0) noteCopy(state, id)
    return []
  }
  if (parts.length === 0) {
    const answered = new Set(content.map(({ functionResponse }) => functionResponse?.id))
    const calls = state.reply?.calls.filter((call) => answered.has(call.id)) ?? []
    const results = calls.map((call) => resultEntry(state, call, content, time))
    const steering = steeringIn(content)
    if (steering.length === 0) return results
    return [...results, { type: 'entry', key: `${id}/steering`, message: { role: 'user', parts: steering, time } }]
  }

  const [, command, output = ''] = SHELL.exec(textIn(content))?.map((text) => text.replace(/\\([\\`])/g, '$1')) ?? []
  if (command) {
    return [
      { type: 'entry', key: id, message: { ...only('assistant', shellCall(id, 'run_shell_command', command)), time } },
      { type: 'entry', key: `${id}/result`, message: { ...only('tool', toolResult(id, output)), time } },
    ]
  }

  const message: Message = { role: 'user', parts, time }
  state.unconfirmed = { text: textOf(message).slice(0, MAX_SUMMARY_LENGTH), midTurn: state.turn === 'open' }
  state.prompts = [...state.prompts, { id, key: id }].slice(-MAX_PROMPTS)
  state.turn = 'open'
  return [{ type: 'entry', key: id, message }, ...statusAt(time, { status: 'running' })]
}

function readReply(state: State, record: LoggedMessage): Change[] {
  endCopying(state)
  state.unconfirmed = undefined
  const { id, model, timestamp: time } = record
  const calls = callsOf(record)
  const parts = replyParts(record)
  const isFinal = calls.length === 0 ? parts.some(({ type }) => type === 'text') : calls.some(endsSubagent)
  state.reply = { id, calls: calls.map((call) => ({ id: call.id, name: call.name })) }
  state.turn = isFinal ? 'over' : 'open'
  if (parts.length === 0) return []

  const asks = calls.some(({ name, result }) => !result && QUESTIONS.includes(name))
  const latest = Math.max(time ?? 0, ...calls.map(({ timestamp }) => timestamp ?? 0))
  return [
    { type: 'facts', model },
    { type: 'entry', key: id, message: { role: 'assistant', parts, time }, revises: true },
    ...calls.flatMap((call) => (call.result ? resultEntry(state, call, call.result, call.timestamp ?? time) : [])),
    ...statusAt(latest, asks ? ASKING : { status: isFinal ? 'idle' : 'running' }),
  ]
}

function endsSubagent({ name, status }: Call): boolean {
  return name === 'complete_task' && status === 'success'
}

/** Each result is logged with its call, and again as a user's message. The shared key keeps the first. */
function resultEntry(state: State, call: Call, parts: ContentPart[], time: number | undefined): Change {
  const key = `${state.reply?.id}/${call.id}`
  return { type: 'entry', key, message: { role: 'tool', parts: [resultOf(call, parts)], time } }
}

/**
 * A reply that Gemini wrote itself. A compression logs its summary as a prompt, an acknowledgement, and copies of the
 * messages it keeps. What looked like a prompt is taken back, and the copies are passed over.
 */
function readWrittenReply(state: State, record: LoggedMessage): Change[] {
  const { id, content, timestamp: time } = record
  const text = textIn(content)
  const { unconfirmed, reply } = state
  if (state.copies) {
    // An earlier summary, copied along, is no prompt.
    if (text === ACKNOWLEDGEMENT) state.copies.pop()
    return []
  }
  if (FILLER.test(text) || repeatsCall(state, content)) return []
  const isSummary = text === ACKNOWLEDGEMENT
  const mistaken = unconfirmed && (isSummary || reply) ? state.prompts.pop() : undefined
  if (!unconfirmed || !mistaken) {
    const changes = readReply(state, record)
    // In a log that opens with copies, they are all there is of those messages.
    if (!reply && state.turn === 'over') state.reply = undefined
    return changes
  }

  state.unconfirmed = undefined
  state.turn = unconfirmed.midTurn ? 'open' : 'over'
  if (reply) state.copies = isSummary ? [] : [mistaken.id]
  const from = { at: 'before', key: mistaken.key } as const
  return [
    isSummary ? { ...summaryEntry(id, unconfirmed.text, time), from } : { type: 'entry', key: id, from },
    ...statusAt(time, { status: unconfirmed.midTurn ? 'running' : 'idle' }),
  ]
}

/** A call that a slash command makes is logged with the last reply, and again without its id. */
function repeatsCall({ reply, unconfirmed }: State, [part]: ContentPart[]): boolean {
  const call = part?.functionCall
  return !unconfirmed && call !== undefined && !call.id && call.name === reply?.calls.at(-1)?.name
}

export function summaryEntry(key: string, text: string, time: number | undefined): Entry {
  return { type: 'entry', key, message: { role: 'system', parts: [summaryOf(text)], time } }
}

/** The interactive screen logs whatever it tells the user. Little of that is about the conversation. */
function readScreenNote(state: State, { id, type, content, timestamp: time }: LoggedMessage): Change[] {
  const text = textIn(content)
  const noted = (kind: Notice['kind'], report: StatusReport): Change[] => [
    { type: 'entry', key: id, message: { role: 'system', parts: [{ type: 'notice', kind, text }], time } },
    ...statusAt(time, report),
  ]
  if (type === 'error' && text.includes('API Error')) {
    state.turn = 'over'
    return noted('error', limitIn({ message: text, time }) ?? { status: 'error', reason: API_ERROR })
  }
  if (state.turn === 'open' && /^(?:Request cancelled|User cancelled the request)/.test(text)) {
    state.turn = 'interrupted'
    return noted('interrupted', { status: 'idle' })
  }
  return []
}
