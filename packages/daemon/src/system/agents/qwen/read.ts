import { isObject } from '@handshake/core/files'
import { z } from 'zod'
import type { Change, Facts } from '../../../model/change.ts'
import { digestOf } from '../../../model/hash.ts'
import { type Message, only, type Part, partsOf } from '../../../model/message.ts'
import type { StatusReport } from '../../../model/status.ts'
import { parseTime } from '../../../model/time.ts'
import type { Reader } from '../agent.ts'
import { textIn } from '../gemini-parts.ts'
import { ASKING, REPLIED, statusAt, summaryOf } from '../parts.ts'
import { below } from '../record-chain.ts'
import { QUESTIONS } from './actions.ts'
import { Failures, type Meaning, readError } from './read-errors.ts'
import { endedJobs, Jobs, noteJob } from './read-jobs.ts'
import { promptParts, replyParts, resultsIn } from './read-parts.ts'
import { ChatRecord } from './schema.ts'

const RUNNING: StatusReport = { status: 'running' }
const ACKNOWLEDGEMENT = 'Got it. Thanks for the additional context!'
const TRAILER = '\n\nResume the prior task using the summary above.'
const GOAL = /^\/goal\s+(?!(?:clear|stop|off|reset|none|cancel|pause|resume)\s*$)\S/i

const State = z.object({
  leaf: z.string().optional(),
  /** The slash command whose text the next prompt is. */
  command: z.string().optional(),
  /** A digest of the last summary. */
  summary: z.string().optional(),
  /** The turn waits for a subagent. */
  delegates: z.boolean().default(false),
  failures: Failures.prefault({}),
  jobs: Jobs.default([]),
})
type State = z.infer<typeof State>

export function reader(saved: unknown = {}): Reader {
  const state = State.parse(saved)
  return {
    state: () => state,
    read(raw) {
      const record = ChatRecord.safeParse(raw).data
      if (record) return readRecord(state, record)
      return [{ type: 'unknown', kind: isObject(raw) && typeof raw.type === 'string' ? raw.type : '(no type)' }]
    },
  }
}

function readRecord(state: State, record: ChatRecord): Change[] {
  const time = parseTime(record.timestamp)
  const meaning = record.type === 'system' ? ofSystem(state, record, time) : ofMessage(state, record)
  const message = meaning?.message && { ...meaning.message, time }
  const from = state.leaf === undefined || record.parentUuid === state.leaf ? undefined : below(record.parentUuid)
  state.leaf = record.uuid

  const changes: Change[] = [factsOf(record)]
  for (const { file } of message ? partsOf([message], 'tool_result') : [])
    if (file) changes.push({ type: 'file', name: file })
  changes.push({ type: 'entry', key: record.uuid, from, message }, ...statusAt(time, meaning?.status))
  return meaning ? changes : [...changes, { type: 'unknown', kind: record.type }]
}

function factsOf({ cwd, gitBranch, model, forkedFrom, systemPayload }: ChatRecord): Facts {
  const { customTitle: text, titleSource } = systemPayload
  return {
    type: 'facts',
    cwd,
    model,
    branch: gitBranch === 'HEAD' ? undefined : gitBranch,
    title: text ? { text, by: titleSource === 'auto' ? 'agent' : 'user' } : undefined,
    forkedFrom: forkedFrom?.sessionId,
  }
}

/** Nothing for a record that is not understood. */
function ofMessage(state: State, record: ChatRecord): Meaning | undefined {
  const { type, uuid, message, toolCallResult } = record
  if (!message) return undefined
  state.failures = Failures.parse({})
  if (type === 'user') return ofPrompt(state, record)
  if (type === 'assistant') return ofReply(state, replyParts(message.parts, uuid))
  if (type !== 'tool_result') return undefined
  state.delegates = false
  const results = resultsIn(message.parts, toolCallResult?.status).map((result) => noteJob(state.jobs, result))
  return {
    message: messageOf('tool', results),
    status: toolCallResult?.status === 'cancelled' ? { status: 'idle' } : RUNNING,
  }
}

function ofPrompt(state: State, { subtype, provenance = 'real_user', message, systemPayload }: ChatRecord): Meaning {
  // A command's prompt may never have been sent, and the next one is then the user's own.
  const { displayText = state.command } = systemPayload
  const command = !subtype && displayText === state.command ? state.command : undefined
  const parts = message?.parts ?? []
  state.command = undefined
  if (provenance === 'real_user' && subtype !== 'notification' && subtype !== 'cron')
    return { message: messageOf('user', promptParts(parts, command)), status: RUNNING }
  return { message: messageOf('system', endedJobs(state.jobs, textIn(parts))), status: RUNNING }
}

function ofReply(state: State, parts: Part[]): Meaning {
  const message = messageOf('assistant', parts)
  const calls = partsOf([{ role: 'assistant', parts }], 'tool_call')
  state.delegates = calls.some(({ action }) => action?.kind === 'subagent')
  if (calls.length > 0)
    return { message, status: calls.some(({ name }) => QUESTIONS.includes(name)) ? ASKING : RUNNING }
  return { message, status: parts.some(({ type }) => type === 'text') ? REPLIED : undefined }
}

function ofSystem(state: State, { subtype, systemPayload: payload }: ChatRecord, time: number | undefined): Meaning {
  const { uiEvent: event, rawCommand = '' } = payload
  if (subtype === 'chat_compression') return ofCompression(state, payload.compressedHistory ?? [])
  if (event?.['event.name'] === 'qwen-code.api_error') {
    // Other requests are made beside a turn, or after it, and do not hold it up.
    const holdsTurn = event.subagent_name ? state.delegates : (event.prompt_id?.includes('########') ?? true)
    return holdsTurn ? readError(state.failures, event, time) : {}
  }
  if (subtype !== 'slash_command' || payload.phase !== 'invocation') return {}
  state.command = payload.sentToModel ? rawCommand : undefined
  return GOAL.test(rawCommand) && !state.command ? { message: only('user', { type: 'text', text: rawCommand }) } : {}
}

/** A compression that only clears old tool outputs has no summary, or repeats the last. */
function ofCompression(state: State, history: NonNullable<ChatRecord['message']>[]): Meaning {
  const summary = history[history.findIndex(({ parts }) => parts[0]?.text === ACKNOWLEDGEMENT) - 1]
  const [text] = textIn(summary?.parts ?? []).split(TRAILER)
  if (!text || digestOf(text) === state.summary) return {}
  state.summary = digestOf(text)
  return { message: only('system', summaryOf(text)) }
}

function messageOf(role: Message['role'], parts: Part[]): Message | undefined {
  return parts.length > 0 ? { role, parts } : undefined
}
