import type { Database } from './database.ts'
import { IDS_A_SECOND } from './messages.ts'

/** The times of sessions' own messages, for a query to narrow. */
export const SPOKEN_TIMES = `SELECT coalesce(time, id / ${IDS_A_SECOND} * 1000) FROM messages WHERE live AND NOT carried`

/** The id of the first thing that the user said after a message, or in the whole session. */
export function promptAfter(db: Database, session: string, head: number | null): number | undefined {
  const sql = `SELECT id FROM messages WHERE session = ? AND id > ? AND role = 'user' AND carried = 0 ORDER BY id LIMIT 1`
  return db.value(sql, session, head ?? 0)
}

/** The id of the last thing that the user said on the branch that ends at a message. */
export function promptUpTo(db: Database, head: number | null): number | undefined {
  return db.value(
    `WITH RECURSIVE turn (id, parent, role) AS (
       SELECT id, parent, role FROM messages WHERE id = ?
       UNION ALL
       SELECT earlier.id, earlier.parent, earlier.role
       FROM turn JOIN messages AS earlier ON earlier.id = turn.parent
       WHERE turn.role <> 'user'
     )
     SELECT id FROM turn WHERE role = 'user'`,
    head,
  )
}

/** When a session first and last had a message of its own after one, or at all. Null where it had none. */
export function spokenAfter(
  db: Database,
  session: string,
  head: number | null,
  by: 'anyone' | 'model' = 'anyone',
): Record<'first' | 'last', number | null> {
  const times = `${SPOKEN_TIMES} AND session = :session AND id > :head AND role IN ('assistant', :role)`
  const sql = `WITH earliest (first) AS (${times} ORDER BY id LIMIT 1)
               SELECT first, (${times} ORDER BY id DESC LIMIT 1) AS last FROM earliest`
  const role = by === 'anyone' ? 'user' : null
  return db.get(sql, { session, head: head ?? 0, role }) ?? { first: null, last: null }
}
