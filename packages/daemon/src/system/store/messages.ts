import type { Part, Role } from '../../model/message.ts'
import type { SavedMessage } from '../../model/session.ts'
import type { Database } from './database.ts'
import type { MessageRow } from './message-row.ts'
import { IS_PACKED, unpacker } from './packs.ts'

export const IDS_A_SECOND = 2 ** 21
/** Rows that are all held until the last is parsed survive garbage collections, which is a quarter slower. */
const ROWS_AT_ONCE = 200

/** Read as arrays, which takes half the time of objects: a restore reads tens of thousands. */
type Row = [
  id: number,
  parent: number | null,
  live: number,
  carried: number,
  role: Role,
  time: number | null,
  chunk: number | null,
  key: string | null,
  parts: string,
]

type Columns = Pick<MessageRow, 'role' | 'time' | 'parts'> & { chunk: number | null; key: string | null }

const SELECT_MESSAGES = 'SELECT id, parent, live, carried, role, time, chunk, entry_key, parts FROM messages'

function select(db: Database, clauses: string, ...parameters: unknown[]): SavedMessage[] {
  return db.reading(() => {
    const unpack = unpacker(db)
    return db.tuples<Row>(`${SELECT_MESSAGES} ${clauses}`, ...parameters).map((row) => fromRow(row, unpack))
  })
}

function fromRow(row: Row, unpack: ReturnType<typeof unpacker>): SavedMessage {
  const [id, parent, live, carried, role, time, chunk, key, parts] = row
  return {
    id,
    parent,
    live: live === 1,
    carried: carried === 1,
    role,
    time: time ?? undefined,
    parts: JSON.parse(unpack(id, parts)),
    origin: chunk === null || key === null ? undefined : { chunk, key },
  }
}

function toColumns({ role, time, parts, whole }: MessageRow, { chunk, key }: Origin): Columns {
  return { role, time, chunk: whole ? null : chunk, key: whole ? null : key, parts }
}

export type Origin = NonNullable<SavedMessage['origin']>

/** No message of that time or later has a lower id. */
export function firstIdAt(time: number): number {
  return Math.floor(time / 1000) * IDS_A_SECOND
}

/**
 * The first of a run of free ids for a session's next messages. Ids follow the time of the conversation rather than of
 * the import, which runs newest first, so that "the newest matches" is a cheap question.
 */
export function nextMessageId(db: Database, session: string, time: number): number {
  const last = db.value<number | null>('SELECT max(id) FROM messages WHERE session = ?', session) ?? 0
  const first = Math.max(firstIdAt(Math.min(time, Date.now())), last - (last % IDS_A_SECOND))
  const sql = 'SELECT max(id) FROM messages WHERE id >= ? AND id < ?'
  return (db.value<number | null>(sql, first, first + IDS_A_SECOND) ?? first) + 1
}

export function addMessage(
  db: Database,
  place: { id: number; session: string; parent: number | null },
  message: MessageRow,
  origin: Origin,
): void {
  const { role, time, chunk, key, parts } = toColumns(message, origin)
  db.run(
    `INSERT INTO messages (id, session, parent, live, carried, role, time, chunk, entry_key, parts)
     VALUES (?, ?, ?, 1, 0, ?, ?, ?, ?, ?)`,
    ...[place.id, place.session, place.parent, role, time, chunk, key, parts],
  )
}

export function reviseMessage(db: Database, id: number, message: MessageRow, origin: Origin): { carried: boolean } {
  const carried = db.value<number>(
    `UPDATE messages SET role = :role, time = :time, chunk = :chunk, entry_key = :key, parts = :parts
     WHERE id = :id
     RETURNING carried`,
    { id, ...toColumns(message, origin) },
  )
  return { carried: carried === 1 }
}

export function markCarried(db: Database, session: string): void {
  db.run('UPDATE messages SET carried = 1 WHERE session = ?', session)
}

export function messageById(db: Database, id: number): SavedMessage | undefined {
  return select(db, 'WHERE id = ?', id)[0]
}

/** Newest first. */
export function messagesWithIds(db: Database, ids: readonly number[]): SavedMessage[] {
  return select(db, 'WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id DESC', JSON.stringify(ids))
}

export function hasPart(db: Database, id: number | null, ...types: Part['type'][]): boolean {
  return messageById(db, id ?? 0)?.parts.some(({ type }) => types.includes(type)) ?? false
}

export function messageIdsOf(db: Database, session: string): number[] {
  return db.tuples<[number]>('SELECT id FROM messages WHERE session = ?', session).flat()
}

/** The end of the copy that a restore wrote into a session. */
export function lastCarried(db: Database, session: string): number | undefined {
  return db.value('SELECT max(id) FROM messages WHERE session = ? AND carried = 1', session) ?? undefined
}

/** Newest first. */
export function lastMessages(
  db: Database,
  session: string,
  count: number,
  { before = Number.MAX_SAFE_INTEGER, all = false } = {},
): SavedMessage[] {
  const clauses = 'WHERE session = ? AND id < ? AND live >= ? ORDER BY id DESC LIMIT ?'
  return select(db, clauses, session, before, all ? 0 : 1, count)
}

/** Those that hold a text anywhere, on any branch. */
export function messagesMentioning(db: Database, session: string, text: string): SavedMessage[] {
  const candidates = select(db, `WHERE session = ? AND (${IS_PACKED} OR instr(parts, ?))`, session, text)
  return candidates.filter(({ parts }) => JSON.stringify(parts).includes(text))
}

export interface Page {
  /** Only messages after the one with this id. */
  after?: number
  limit?: number
  /** Abandoned branches too. */
  all?: boolean
}

/** A session's live branch in order, abridged. */
export function messagesOf(
  db: Database,
  session: string,
  { after = 0, limit = Number.POSITIVE_INFINITY, all = false }: Page = {},
): SavedMessage[] {
  const clauses = 'WHERE session = ? AND id > ? AND live >= ? ORDER BY id LIMIT ?'
  return db.reading(() => {
    const messages: SavedMessage[] = []
    for (;;) {
      const wanted = Math.min(ROWS_AT_ONCE, limit - messages.length)
      const some = select(db, clauses, session, messages.at(-1)?.id ?? after, all ? 0 : 1, wanted)
      messages.push(...some)
      if (some.length < ROWS_AT_ONCE) return messages
    }
  })
}
