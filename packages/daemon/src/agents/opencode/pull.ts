import { createHash } from 'node:crypto'
import { isObject } from '@handshake/core/files'
import { z } from 'zod'
import type { Batch, Source } from '../agent.ts'
import { BATCH_BYTES, MAX_LINE_BYTES } from '../jsonl-file.ts'
import { databaseRows, withDatabase } from './database.ts'
import { fileRows, isFileSource } from './json-storage.ts'
import { comparePlaces, type Json, type Place, type Rows, TAIL, type Whole } from './rows.ts'
import { isStreaming, MessageInfo, type RawRecord, Revert, SessionInfo, startedCalls } from './schema.ts'

const Seen = z.object({ time: z.number(), id: z.string(), version: z.string(), parts: z.number() })
type Seen = z.infer<typeof Seen>

const Cursor = z.object({
  /** The last messages that were pulled, oldest first. */
  tail: z.array(Seen),
  session: z.string().optional(),
  callId: z.string().optional(),
  undo: z.string().optional(),
  log: z.number().optional(),
})
type Cursor = z.infer<typeof Cursor>

/** A batch in the making. Each step adds its records and moves the cursor past them. */
interface Pass {
  rows: Rows
  sessionId: string
  cursor: Cursor
  lines: Buffer[]
  bytes: number
  oversized: number
}

/** Turns what changed in a session's rows into records. Each batch comes from one snapshot of the database. */
export async function* pull(source: Source, saved: unknown): AsyncGenerator<Batch> {
  const known = Cursor.safeParse(saved).data
  const files = isFileSource(source) ? fileRows(source.path) : undefined
  let restart = saved !== undefined && !known
  let cursor: Cursor = known ?? { tail: [] }
  for (;;) {
    const read = (rows: Rows): Pass | undefined => nextBatch(rows, source.nativeId, cursor)
    const pass = files ? read(files) : withDatabase(source.path, (connection) => read(databaseRows(connection)))
    if (!pass || pass.bytes === 0) return
    cursor = pass.cursor
    yield { lines: Buffer.concat(pass.lines), cursor, restart, oversized: pass.oversized }
    if (pass.bytes < BATCH_BYTES) return
    restart = false
  }
}

function nextBatch(rows: Rows, sessionId: string, cursor: Cursor): Pass | undefined {
  const session = rows.session(sessionId)
  const last = cursor.tail.at(-1)
  const vanished = last && !rows.message(sessionId, last.id) ? last : undefined
  // Only a later message tells an undo from a session that is being deleted or put back.
  if (!session || (vanished && !rows.next(sessionId, vanished))) return undefined

  const pass: Pass = { rows, sessionId, cursor: structuredClone(cursor), lines: [], bytes: 0, oversized: 0 }
  const { revert: pointer, ...info } = session
  const revert = Revert.safeParse(pointer).data
  const undo = revert && `${revert.messageID}:${revert.partID ?? ''}`

  addSession(pass, info)
  if (vanished) addRemoval(pass, vanished)
  else if (cursor.undo && cursor.undo !== undo) add(pass, { type: 'redo' })
  if (vanished || cursor.undo !== undo) pass.cursor.undo = undefined
  addRevisions(pass)
  addNewMessages(pass)
  if (revert && !pass.cursor.undo && pass.bytes < BATCH_BYTES) {
    add(pass, { type: 'undo', revert })
    pass.cursor.undo = undo
  }
  return pass
}

function add(pass: Pass, record: RawRecord): void {
  const line = Buffer.from(`${JSON.stringify(record)}\n`)
  pass.bytes += line.length
  if (line.length > MAX_LINE_BYTES) pass.oversized++
  else pass.lines.push(line)
}

function addSession(pass: Pass, info: Json): void {
  const { cursor } = pass
  cursor.callId ??= startingCall(pass, info)
  const version = digest([info, cursor.callId])
  if (version !== cursor.session) add(pass, { type: 'session', info, callId: cursor.callId })
  cursor.session = version
}

/** The `task` call that names a subagent's session is in the reply that its parent was giving at the time. */
function startingCall({ rows, sessionId }: Pass, info: Json): string | undefined {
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

function addRemoval(pass: Pass, vanished: Place): void {
  const survivor = pass.rows.previous(pass.sessionId, vanished)
  add(pass, { type: 'removal', after: survivor?.id })
  const kept = pass.cursor.tail.filter((seen) => survivor && comparePlaces(seen, survivor) <= 0)
  const unlisted = survivor && kept.at(-1)?.id !== survivor.id
  const whole = unlisted ? pass.rows.message(pass.sessionId, survivor.id) : undefined
  pass.cursor.tail = survivor && whole ? [...kept, see(survivor, whole)] : kept
}

function addRevisions(pass: Pass): void {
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

function addNewMessages(pass: Pass): void {
  const { rows, sessionId, cursor } = pass
  const added: [Place, Whole][] = []
  let place = rows.next(sessionId, cursor.tail.at(-1))
  while (place && pass.bytes < BATCH_BYTES) {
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
  return { time, id, version: digest(content), parts: parts.length }
}

/** OpenCode may store a reply's words only after the call that follows them has started. */
function isFinishedText(part: unknown): boolean {
  return isObject(part) && part.type === 'text' && isObject(part.time) && part.time.end !== undefined
}

function digest(value: unknown): string {
  return createHash('sha1').update(JSON.stringify(value)).digest('base64url').slice(0, 16)
}
