import { crc32 } from 'node:zlib'
import type { Database } from './database.ts'
import { IDS_A_SECOND } from './messages.ts'

const NO_BOUND = Number.MAX_SAFE_INTEGER

/** Consecutive messages on one branch of a session. */
export interface Span {
  session: string
  /** Only those with a higher id. */
  after: number
  /** The last that is on the live branch too, and those that follow it. */
  lastLive: number
  rewound: number[]
  /** Every branch instead. */
  all?: boolean
}

export function liveSpan(session: string, all?: boolean): Span {
  return { session, after: 0, lastLive: NO_BOUND, rewound: [], all }
}

/** The branch that ends on a message, or nothing if the session has no such message. */
export function spanUpTo(db: Database, session: string, head: number): Span | undefined {
  const chain = db.all<{ id: number; live: number }>(
    `WITH RECURSIVE chain (id, parent, live) AS (
       SELECT id, parent, live FROM messages WHERE id = ? AND session = ?
       UNION ALL
       SELECT earlier.id, earlier.parent, earlier.live
       FROM chain JOIN messages AS earlier ON earlier.id = chain.parent
       WHERE NOT chain.live
     )
     SELECT id, live FROM chain`,
    head,
    session,
  )
  if (chain.length === 0) return undefined
  const rewound = chain.filter(({ live }) => !live).map(({ id }) => id)
  return { session, after: 0, lastLive: chain.find(({ live }) => live)?.id ?? 0, rewound }
}

export interface Bounds {
  after?: number
  before?: number
  limit: number
  /** The last ones, newest first. */
  backwards?: boolean
}

export function idsIn(db: Database, span: Span, { after = 0, before = NO_BOUND, limit, backwards }: Bounds): number[] {
  return db.column<number>(
    `SELECT id FROM messages
     WHERE session = ? AND id > ? AND id < ?
       AND (live >= ? AND id <= ? OR id IN (SELECT value FROM json_each(?)))
     ORDER BY id ${backwards ? 'DESC' : 'ASC'} LIMIT ?`,
    span.session,
    Math.max(after, span.after),
    before,
    span.all ? 0 : 1,
    span.lastLive,
    JSON.stringify(span.rewound),
    limit,
  )
}

export function sessionOfMessage(db: Database, id: number): string | undefined {
  return db.value('SELECT session FROM messages WHERE id = ?', id)
}

/** The replies that are dated within some seconds of a session's first message. Newest first. */
export function openingReplies(db: Database, session: string, seconds: number): number[] {
  return db.column<number>(
    `WITH first AS (SELECT id, time FROM messages WHERE session = :session ORDER BY id LIMIT 1)
     SELECT id FROM messages
     WHERE session = :session AND role = 'assistant'
       AND id < (SELECT id FROM first) + :seconds * ${IDS_A_SECOND}
       AND time <= (SELECT time FROM first) + :seconds * 1000
     ORDER BY id DESC`,
    { session, seconds },
  )
}

/** A number for each message that changes when it is revised. Nothing is unpacked or parsed for it. */
export function stampsOf(db: Database, ids: readonly number[], seed: string): Map<number, number> {
  const rows = db.tuples<[number, string]>(
    `SELECT id, concat_ws(' ', id, live, role, time, chunk, parts) FROM messages
     WHERE id IN (SELECT value FROM json_each(?))`,
    JSON.stringify(ids),
  )
  const start = crc32(seed)
  return new Map(rows.map(([id, row]) => [id, crc32(row, start)]))
}
