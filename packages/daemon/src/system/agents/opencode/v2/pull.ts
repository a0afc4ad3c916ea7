import { z } from 'zod'
import { digestOf } from '../../../../model/hash.ts'
import type { Batch, Source } from '../../agent.ts'
import { batchesOf, hasRoom, type Pass, startPass } from '../../pass.ts'
import { type Connection, withDatabase } from '../database.ts'
import type { Json } from '../json.ts'
import { add, addRedo, addRemoval, addUndo, TAIL } from '../pass.ts'
import { Revert } from '../records.ts'
import { isFileSource } from '../v1/json-storage.ts'
import { type Row, type Rows, rowsOf } from './database.ts'
import { NativeMessage, Prompt, Reply, SessionInfo, startedCalls } from './schema.ts'
import { lastCopy, lostCopies, savedId } from './upgrade.ts'

const Seen = z.object({
  id: z.string(),
  seq: z.number(),
  time: z.number(),
  /** Absent where the message is only a place to go on from. */
  version: z.string().optional(),
})
type Seen = z.infer<typeof Seen>

export const Cursor = z.object({
  /** The last messages that were pulled, oldest first. Absent before the first pass. */
  tail: z.array(Seen).optional(),
  session: z.string().optional(),
  callId: z.string().optional(),
  undo: z.string().optional(),
})
type Cursor = z.infer<typeof Cursor>

/** Each batch comes from one snapshot of the database. */
export function batches(source: Source, from: Cursor): Iterable<Batch & { cursor: Cursor }> {
  if (isFileSource(source)) return []
  return batchesOf(from, (cursor) =>
    withDatabase(source.path, (connection) =>
      connection.hasV2 ? nextPass(connection, source.nativeId, cursor) : undefined,
    ),
  )
}

function nextPass(connection: Connection, sessionId: string, cursor: Cursor): Pass<Cursor> | undefined {
  const rows = rowsOf(connection, sessionId)
  const session = rows.session()
  if (!session) return undefined
  const { revert: pointer, ...info } = session
  const revert = Revert.safeParse(pointer).data
  const pass = startPass(cursor)

  pass.cursor.callId ??= startingCall(connection, sessionId, info)
  pass.cursor.session = digestOf([info, pass.cursor.callId])
  if (pass.cursor.session !== cursor.session) add(pass, { type: 'session_v2', info, callId: pass.cursor.callId })

  const seen = cursor.tail ?? placeOf(rows.byId(lastCopy(connection, sessionId) ?? ''))
  const kept = surviving(rows, seen)
  const last = kept.at(-1)
  const wentBack = cursor.tail ? last?.id !== seen.at(-1)?.id : last && lostCopies(connection, sessionId)
  if (wentBack) addRemoval(pass, last && savedId(connection, sessionId, last.id))
  addRedo(pass, revert)
  const revised = kept.map((each) => addRevision(pass, rows, each))
  pass.cursor.tail = [...revised, ...addNewMessages(pass, rows, revised.at(-1))].slice(-TAIL)
  addUndo(pass, revert)
  return pass
}

function placeOf(row: Row | undefined): Seen[] {
  return row ? [{ id: row.id, seq: row.seq, time: row.time }] : []
}

/** What is left of the tail, or else the place before it. The prompt after an undo deletes what was undone. */
function surviving(rows: Rows, tail: readonly Seen[]): Seen[] {
  const kept = tail.flatMap((seen) => placeOf(rows.byId(seen.id)).map((place) => ({ ...seen, ...place })))
  return kept.length > 0 || !tail[0] ? kept : placeOf(rows.before(tail[0]))
}

/** The call is in the reply that the parent was giving at the time. It names the subagent only once that has answered. */
function startingCall(connection: Connection, sessionId: string, info: Json): string | undefined {
  const session = SessionInfo.safeParse(info).data
  if (!session?.parentID) return undefined
  const calls = rowsOf(connection, session.parentID)
    .repliesUntil(session.time.created, TAIL)
    .flatMap(({ message }) => Reply.safeParse(message).data ?? [])
    .flatMap(startedCalls)
  const task = Prompt.safeParse(rowsOf(connection, sessionId).after(undefined)?.message).data?.text
  const Delegation = z.object({ prompt: z.string().refine((prompt) => task?.endsWith(`\n${prompt}`)) })
  const call =
    calls.find(({ state }) => state.metadata.sessionID === sessionId) ??
    calls.find(({ state }) => state.status === 'running' && Delegation.safeParse(state.input).success)
  return call?.id
}

function addMessage(pass: Pass, { message, elsewhere }: Row): void {
  add(pass, { type: 'session_message', message, elsewhere })
}

function addRevision(pass: Pass, rows: Rows, seen: Seen): Seen {
  const row = seen.version ? rows.byId(seen.id) : undefined
  if (!row) return seen
  const now = see(row)
  if (now.version !== seen.version) addMessage(pass, row)
  return now
}

function addNewMessages(pass: Pass, rows: Rows, last: Seen | undefined): Seen[] {
  const added: Row[] = []
  for (let row = rows.after(last); row && hasRoom(pass); row = rows.after(row)) {
    addMessage(pass, row)
    added.push(row)
  }
  return added.slice(-TAIL).map(see)
}

/** An open reply has a new version only when a call starts or ends, a text is done, or a retry has a new reason. */
function see({ id, seq, time, message, elsewhere }: Row): Seen {
  const reply = NativeMessage.safeParse(message).data
  const content =
    reply?.type === 'assistant' && reply.time.completed === undefined
      ? [
          reply.content.filter(({ type, text }) => type === 'text' && text).length,
          startedCalls(reply).map((call) => [call.id, call.state.status]),
          reply.retry?.error.message,
        ]
      : message
  return { id, seq, time, version: digestOf([content, elsewhere]) }
}
