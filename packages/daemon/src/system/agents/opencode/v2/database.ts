import { dirname } from 'node:path'
import { type Connection, sessionQueries } from '../database.ts'
import { type Json, objectIn } from '../json.ts'

export const sessions = sessionQueries({
  // Every change to a session is an event, which moves its sequence on. A 1.x that is still in use does not.
  select: ({ hasV1 }) => `
    SELECT s.id, s.parent_id AS parent, max(s.time_updated, coalesce(s.time_idle, 0)) AS updated,
      json_array(
        s.time_updated, s.directory,
        (SELECT seq FROM event_sequence WHERE aggregate_id = s.id),
        (SELECT json_array(id, time_updated) FROM session_message WHERE session_id = s.id ORDER BY seq DESC LIMIT 1),
        ${hasV1 ? '(SELECT time_updated FROM session WHERE id = s.id)' : 'NULL'}
      ) AS stamp
    FROM session_v2 s`,
  latestIds: () => `
    SELECT * FROM (SELECT id FROM session_v2 ORDER BY time_updated DESC LIMIT 10)
    UNION SELECT * FROM (SELECT session_id FROM session_message ORDER BY rowid DESC LIMIT 50)`,
  sideFolder: dirname,
})

interface SessionRow {
  id: string
  parent_id: string | null
  fork_session_id: string | null
  directory: string
  title: string | null
  version: string
  revert: string | null
  permission: string | null
  agent: string | null
  model: string | null
  time_created: number
}

/** The columns that are copied. The others are running totals, or belong to sharing and to this machine's projects. */
function sessionInfo(row: SessionRow): Json {
  return {
    id: row.id,
    parentID: row.parent_id ?? undefined,
    forkedFrom: row.fork_session_id ?? undefined,
    location: { directory: row.directory },
    title: row.title ?? undefined,
    version: row.version,
    agent: row.agent ?? undefined,
    model: row.model ? objectIn(row.model) : undefined,
    revert: row.revert ? objectIn(row.revert) : undefined,
    permissions: row.permission ? objectIn(`{"rules":${row.permission}}`).rules : undefined,
    time: { created: row.time_created },
  }
}

/** A message's place in its session. An import numbers the messages anew, so `seq` only holds within one snapshot. */
export interface Place {
  id: string
  seq: number
  time: number
}

export interface Row extends Place {
  /** In the shape that `opencode session import` takes. */
  message: Json
  elsewhere?: Json
}

/** One consistent view of a session. */
export interface Rows {
  session(): Json | undefined
  byId(id: string): Row | undefined
  /** The message that follows a place, or the first one. */
  after(place: Place | undefined): Row | undefined
  /** The last message that was there before this one, which may be gone. Injected text is passed over. */
  before(place: Place): Row | undefined
  /** The last few replies that had begun by this time, newest first. */
  repliesUntil(time: number, count: number): Row[]
}

interface MessageRow extends Place {
  type: string
  data: string
}

export function rowsOf({ db }: Connection, sessionId: string): Rows {
  const parts = db.prepare<[string], string>('SELECT data FROM session_part WHERE message_id = ? ORDER BY ordinal')
  const blobs = db.prepare<[string, string], string>(
    'SELECT hash FROM blob_ref WHERE session_id = ? AND message_id = ?',
  )

  function toRow({ type, data, ...place }: MessageRow): Row {
    const tables = {
      session_part: parts.pluck().all(place.id).map(objectIn),
      blob_ref: blobs.pluck().all(sessionId, place.id),
    }
    const used = Object.entries(tables).filter(([, rows]) => rows.length > 0)
    const message = { ...objectIn(data), id: place.id, type }
    return { ...place, message, ...(used.length > 0 && { elsewhere: Object.fromEntries(used) }) }
  }

  function select(clauses: string): (...values: (string | number)[]) => Row[] {
    const statement = db.prepare<unknown[], MessageRow>(
      `SELECT id, seq, time_created AS time, type, data FROM session_message WHERE session_id = ? AND ${clauses}`,
    )
    return (...values) => statement.all(sessionId, ...values).map(toRow)
  }

  const byId = select('id = ?')
  const after = select('seq > ? ORDER BY seq LIMIT 1')
  return {
    session() {
      const row = db.prepare<[string], SessionRow>('SELECT * FROM session_v2 WHERE id = ?').get(sessionId)
      return row && sessionInfo(row)
    },
    byId: (id) => byId(id)[0],
    after: (place) => after(place?.seq ?? -1)[0],
    before: ({ seq, time }) =>
      select(`seq < ? AND time_created <= ? AND type != 'synthetic' ORDER BY seq DESC LIMIT 1`)(seq, time)[0],
    repliesUntil: (time, count) =>
      select(`type = 'assistant' AND time_created <= ? ORDER BY seq DESC LIMIT ?`)(time, count),
  }
}
