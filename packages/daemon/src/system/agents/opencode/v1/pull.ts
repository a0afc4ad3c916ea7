import { dirname } from 'node:path'
import { isObject } from '@handshake/core/files'
import { z } from 'zod'
import { digestOf } from '../../../../model/hash.ts'
import type { Batch, Source } from '../../agent.ts'
import { batchesOf, hasRoom, type Pass, startPass } from '../../pass.ts'
import { withDatabase } from '../database.ts'
import type { Json } from '../json.ts'
import { add, addRedo, addRemoval, addUndo, TAIL } from '../pass.ts'
import { Revert } from '../records.ts'
import { databaseRows } from './database.ts'
import { fileRows, isFileSource } from './json-storage.ts'
import { comparePlaces, outputFolder, type Place, type Rows, type Whole } from './rows.ts'
import { isStreaming, MessageInfo, SessionInfo, startedCalls } from './schema.ts'

const Seen = z.object({ time: z.number(), id: z.string(), version: z.string(), parts: z.number() })
type Seen = z.infer<typeof Seen>

export const Cursor = z.object({
  /** The last messages that were pulled, oldest first. */
  tail: z.array(Seen),
  session: z.string().optional(),
  callId: z.string().optional(),
  undo: z.string().optional(),
  log: z.number().optional(),
})
type Cursor = z.infer<typeof Cursor>

interface SessionPass extends Pass<Cursor> {
  rows: Rows
  sessionId: string
}

/** Each batch comes from one snapshot of the database. */
export function* batches(source: Source, from: Cursor): Generator<Batch & { cursor: Cursor }> {
  const { path, nativeId } = source
  if (isFileSource(source)) {
    const rows = fileRows(path)
    return yield* batchesOf(from, (cursor) => nextPass(rows, nativeId, cursor))
  }
  const fromDatabase = (cursor: Cursor): Pass<Cursor> | undefined =>
    withDatabase(path, (connection) =>
      connection.hasV1 ? nextPass(databaseRows(connection), nativeId, cursor) : undefined,
    )
  for (const batch of batchesOf(from, fromDatabase)) yield { ...batch, sideFolder: outputFolder(dirname(path)) }
}

function nextPass(rows: Rows, sessionId: string, cursor: Cursor): Pass<Cursor> | undefined {
  const session = rows.session(sessionId)
  const last = cursor.tail.at(-1)
  const vanished = last && !rows.message(sessionId, last.id) ? last : undefined
  // Only a later message tells an undo from a session that is being deleted or put back.
  if (!session || (vanished && !rows.next(sessionId, vanished))) return undefined

  const pass: SessionPass = { ...startPass(cursor), rows, sessionId }
  const { revert: pointer, ...info } = session
  const revert = Revert.safeParse(pointer).data

  addSession(pass, info)
  if (vanished) goBack(pass, vanished)
  addRedo(pass, revert)
  addRevisions(pass)
  addNewMessages(pass)
  addUndo(pass, revert)
  return pass
}

function addSession(pass: SessionPass, info: Json): void {
  const { cursor } = pass
  cursor.callId ??= startingCall(pass, info)
  const version = digestOf([info, cursor.callId])
  if (version !== cursor.session) add(pass, { type: 'session', info, callId: cursor.callId })
  cursor.session = version
}

/** The `task` call that names a subagent's session is in the reply that its parent was giving at the time. */
function startingCall({ rows, sessionId }: SessionPass, info: Json): string | undefined {
  const session = SessionInfo.safeParse(info).data
  if (!session?.parentID) return undefined
  let place = rows.previous(session.parentID, { time: session.time.created + 1, id: '' })
  for (let looked = 0; place && looked < TAIL; looked++) {
    const calls = startedCalls(rows.message(session.parentID, place.id)?.parts ?? [])
    const call = calls.find(({ state }) => state.metadata.sessionId === sessionId)
    if (call) return call.callID
    place = rows.previous(session.parentID, place)
  }
  return undefined
}

function goBack(pass: SessionPass, vanished: Place): void {
  const survivor = pass.rows.previous(pass.sessionId, vanished)
  addRemoval(pass, survivor?.id)
  const kept = pass.cursor.tail.filter((seen) => survivor && comparePlaces(seen, survivor) <= 0)
  const unlisted = survivor && kept.at(-1)?.id !== survivor.id
  const whole = unlisted ? pass.rows.message(pass.sessionId, survivor.id) : undefined
  pass.cursor.tail = survivor && whole ? [...kept, see(survivor, whole)] : kept
}

function addRevisions(pass: SessionPass): void {
  const { rows, sessionId, cursor } = pass
  const { ids, reached } = rows.edits(sessionId, cursor.log)
  cursor.log = reached

  // An edit of an old message, or a new one that a clock set back has put behind the cursor.
  const last = cursor.tail.at(-1)
  for (const id of ids.filter((each) => cursor.tail.every((seen) => seen.id !== each))) {
    const whole = rows.message(sessionId, id)
    const time = MessageInfo.safeParse(whole?.info).data?.time.created
    const isPassed = last && time !== undefined && comparePlaces({ time, id }, last) < 0
    if (whole && isPassed) add(pass, { type: 'message', ...whole })
  }

  cursor.tail = cursor.tail.map((seen) => {
    const whole = rows.message(sessionId, seen.id)
    // Parts that vanish must not take what was saved with them.
    if (!whole || whole.parts.length < seen.parts) return seen
    const now = see(seen, whole)
    if (now.version !== seen.version) add(pass, { type: 'message', ...whole })
    return now
  })
}

function addNewMessages(pass: SessionPass): void {
  const { rows, sessionId, cursor } = pass
  const added: [Place, Whole][] = []
  let place = rows.next(sessionId, cursor.tail.at(-1))
  while (place && hasRoom(pass)) {
    const whole = rows.message(sessionId, place.id)
    const following = rows.next(sessionId, place)
    if (!whole || (!following && isPremature(whole))) break
    add(pass, { type: 'message', ...whole })
    added.push([place, whole])
    place = following
  }
  cursor.tail = [...cursor.tail, ...added.slice(-TAIL).map(([at, whole]) => see(at, whole))].slice(-TAIL)
}

/** A message's row is written before its parts, and a reply is worth saving once it ends or starts a call. */
function isPremature({ info, parts }: Whole): boolean {
  const message = MessageInfo.safeParse(info).data
  if (!message) return false
  if (message.role === 'user') return parts.length === 0
  const calls = startedCalls(parts)
  return calls.length === 0 && !message.finish && isStreaming(message, calls)
}

/** A streaming reply has a new version only when a call starts or ends or a text is done, and a prompt's diffs do not count. */
function see({ time, id }: Place, { info, parts }: Whole): Seen {
  const message = MessageInfo.safeParse(info).data
  const calls = startedCalls(parts)
  const streaming = message && isStreaming(message, calls)
  const content = streaming
    ? [
        message.finish && calls.length === 0,
        parts.filter(isFinishedText).length,
        calls.map(({ callID, state }) => [callID, state.status]),
      ]
    : [message?.role === 'user' ? null : info, parts]
  return { time, id, version: digestOf(content), parts: parts.length }
}

/** OpenCode may store a reply's words only after the call that follows them has started. */
function isFinishedText(part: unknown): boolean {
  return isObject(part) && part.type === 'text' && isObject(part.time) && part.time.end !== undefined
}
