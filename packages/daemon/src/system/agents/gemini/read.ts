import { isObject } from '@handshake/core/files'
import type { Change } from '../../../model/change.ts'
import type { Reader } from '../agent.ts'
import { textIn } from '../gemini-parts.ts'
import { statusAt } from '../parts.ts'
import { ACKNOWLEDGEMENT, API_ERROR, readMessage, summaryEntry } from './read-message.ts'
import { endCopying, State } from './read-state.ts'
import { LoggedMessage, Metadata, Patch } from './schema.ts'

export function reader(saved: unknown = {}): Reader {
  const state = State.parse(saved)
  return { state: () => state, read: (record) => read(state, record) }
}

function read(state: State, record: unknown): Change[] {
  if (!isObject(record)) return [{ type: 'unknown', kind: '(no type)' }]
  if (typeof record.$directory === 'string') return [{ type: 'facts', cwd: record.$directory }]
  if (typeof record.$rewindTo === 'string') return readRewind(state, record.$rewindTo)
  if ('$patch' in record) return readPatch(state, Patch.parse(record.$patch).removeIds)
  if ('$set' in record || 'sessionId' in record) return readMetadata(state, Metadata.parse(record.$set ?? record))

  const message = LoggedMessage.safeParse(record).data
  if (!message) return [{ type: 'unknown', kind: String(record.type ?? Object.keys(record)[0] ?? '(no type)') }]
  return readMessage(state, message, message.model !== undefined || !Array.isArray(record.content))
}

function readRewind(state: State, id: string): Change[] {
  endCopying(state)
  const index = state.prompts.findIndex((prompt) => prompt.id === id)
  // A rollback starts at the turn's prompt, or at a screen note just before it.
  if (state.turn !== 'over' && (index < 0 || index === state.prompts.length - 1)) return readRollback(state)

  const [target] = index < 0 ? [] : state.prompts.splice(index)
  state.turn = 'over'
  state.unconfirmed = undefined
  return [{ type: 'entry', key: `rewind/${id}`, from: { at: 'before', key: target?.key ?? id } }]
}

/**
 * A patch brings the log in line with what the model is sent next: outputs masked, history compressed, notes removed.
 * What was said and done stays as it was.
 */
function readPatch(state: State, removed: string[]): Change[] {
  const wasCopying = state.copies !== undefined
  endCopying(state)
  const prompt = state.prompts.at(-1)
  return !wasCopying && state.turn !== 'over' && prompt && removed.includes(prompt.id) ? readRollback(state) : []
}

/** Gemini drops a turn that failed or was cancelled. The user still said it, and its calls still ran, so it is kept. */
function readRollback(state: State): Change[] {
  const failed = state.turn === 'open' && state.unconfirmed !== undefined
  state.prompts.pop()
  state.turn = 'over'
  state.unconfirmed = undefined
  return statusAt(state.last?.time, failed ? { status: 'error', reason: API_ERROR } : { status: 'idle' })
}

function readMetadata(state: State, { startTime, kind, summary, messages }: Metadata): Change[] {
  const title = summary ? ({ text: summary, by: 'agent' } as const) : undefined
  const facts: Change[] =
    startTime || title ? [{ type: 'facts', startedAt: startTime, title, internal: kind === 'subagent' }] : []
  return messages ? [...facts, ...readWholeHistory(state, messages)] : facts
}

/** Earlier releases log all of the history in place of a patch. Only what follows the known part is news, or a summary. */
function readWholeHistory(state: State, records: unknown[]): Change[] {
  const known = records.findIndex((record) => isObject(record) && record.id === state.last?.id)
  const news = known >= 0 || !state.reply ? records.slice(known + 1) : []
  const changes = news.flatMap((record) => read(state, record))
  endCopying(state)
  if (known >= 0 || news.length > 0) return changes

  const opening = records.slice(0, 3).flatMap((record) => LoggedMessage.safeParse(record).data ?? [])
  const index = opening.findIndex(({ content }) => textIn(content) === ACKNOWLEDGEMENT)
  const [summary, acknowledgement] = [opening[index - 1], opening[index]]
  return summary && acknowledgement
    ? [summaryEntry(acknowledgement.id, textIn(summary.content), summary.timestamp)]
    : []
}
