import { z } from 'zod'
import type { Change, Entry, Position } from '../../model/change.ts'
import { partsOf } from '../../model/message.ts'
import type { Reader } from '../agent.ts'
import { SLOTS, toMessages } from './messages.ts'
import type { Whole } from './rows.ts'
import { MessageInfo, NativePart, RawRecord, SessionInfo } from './schema.ts'
import { statusAfter } from './status.ts'

/** The provider and model of replies that came from another agent. */
export const CARRIED = 'handshake'

const PLACEHOLDER_TITLE = /^(New|Child) session - \d{4}-\d\d-\d\dT/

const State = z.object({
  /** How many times the head was moved, which keys the next move. */
  moves: z.number(),
  /** The entry that marks where the head stood before the current undo. */
  undoneFrom: z.string().optional(),
  /** When the newest reply began. Revisions of anything older say nothing about the session's status. */
  repliedAt: z.number(),
})
type State = z.infer<typeof State>

/**
 * A native message gives an empty entry under its own id, and then one entry for each of its slots that has content.
 * So an undo has a place to point at even when it names a message with nothing but injected text.
 */
export function reader(saved?: unknown): Reader {
  const state: State = State.safeParse(saved).data ?? { moves: 0, repliedAt: 0 }
  return { read: (record) => read(record, state), state: () => ({ ...state }) }
}

function read(raw: unknown, state: State): Change[] {
  const record = RawRecord.safeParse(raw).data
  switch (record?.type) {
    case 'session':
      return readSession(record.info, record.callId)
    case 'message':
      return readMessage(record, state)
    case 'undo': {
      const { messageID, partID } = record.revert
      const mark = move(state)
      state.undoneFrom = mark.key
      return [mark, ...(partID ? moveAfter(messageID, state) : [move(state, { at: 'after', key: messageID })])]
    }
    case 'redo':
      return state.undoneFrom ? [move(state, { at: 'after', key: state.undoneFrom })] : []
    case 'removal':
      return record.after ? moveAfter(record.after, state) : [move(state, { at: 'start' })]
    case undefined:
      return [{ type: 'unknown', kind: 'record' }]
  }
}

function move(state: State, from?: Position): Entry {
  return { type: 'entry', key: `move:${++state.moves}`, ...(from && { from }) }
}

/** Ends up after the last slot that the message filled, since an unknown key leaves the head alone. */
function moveAfter(id: string, state: State): Entry[] {
  return [id, ...SLOTS.map((slot) => `${id}:${slot}`)].map((key) => move(state, { at: 'after', key }))
}

function readSession(raw: unknown, callId: string | undefined): Change[] {
  const info = SessionInfo.safeParse(raw).data
  if (!info) return [{ type: 'unknown', kind: 'session' }]
  const { title, parentID } = info
  return [
    {
      type: 'facts',
      cwd: info.directory,
      startedAt: info.time.created,
      // OpenCode does not record who chose a title.
      ...(title && !PLACEHOLDER_TITLE.test(title) && { title: { text: title, by: 'agent' } }),
      ...(parentID && { parent: { nativeId: parentID, callId } }),
    },
  ]
}

function readMessage(whole: Whole, state: State): Change[] {
  const info = MessageInfo.safeParse(whole.info).data
  if (!info) return [{ type: 'unknown', kind: 'message' }]

  const changes: Change[] = [{ type: 'entry', key: info.id }]
  const parts: NativePart[] = []
  for (const raw of whole.parts) {
    const part = NativePart.safeParse(raw).data
    if (part) parts.push(part)
    else changes.push({ type: 'unknown', kind: typeof raw.type === 'string' ? `part:${raw.type}` : 'part' })
  }

  const calls = parts.filter((part) => part.type === 'tool').filter(({ state }) => state.status !== 'pending')
  const messages = toMessages(info, parts, calls)
  for (const slot of SLOTS) {
    const message = messages[slot]
    if (message.parts.length > 0) changes.push({ type: 'entry', key: `${info.id}:${slot}`, message, revises: true })
  }
  for (const { file } of partsOf([messages.results], 'tool_result')) {
    if (file) changes.push({ type: 'file', name: file })
  }

  if (info.time.created < state.repliedAt) return changes
  if (info.role === 'assistant') state.repliedAt = info.time.created
  if (info.modelID && info.modelID !== CARRIED) changes.push({ type: 'facts', model: info.modelID })
  return [...changes, { type: 'status', ...statusAfter(info, calls), time: info.time.completed ?? info.time.created }]
}
