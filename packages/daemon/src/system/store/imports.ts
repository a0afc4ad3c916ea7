import type { Session } from '../../model/session.ts'
import type { Database } from './database.ts'
import { SELECT_SESSIONS } from './sessions.ts'
import { moveHead } from './tree.ts'

/** What the newest export of an imported session said. */
export interface Import {
  asOf: number
  updatedAt: number
  restoredFrom: { agent: string; nativeId: string; key: string | null } | null
}

/** Nothing for a session that was saved on this machine. */
export function importOf(db: Database, session: string): Import | undefined {
  const row = db.get<{ asOf: number; updatedAt: number; origin: string }>(
    'SELECT as_of AS asOf, updated_at AS updatedAt, origin FROM imports WHERE session = ?',
    session,
  )
  return row && { asOf: row.asOf, updatedAt: row.updatedAt, restoredFrom: JSON.parse(row.origin) }
}

export function saveImport(db: Database, session: string, { asOf, updatedAt, restoredFrom }: Import): void {
  db.run(
    'INSERT OR REPLACE INTO imports (session, as_of, updated_at, origin) VALUES (?, ?, ?, ?)',
    ...[session, asOf, updatedAt, JSON.stringify(restoredFrom)],
  )
}

/**
 * For a session whose own records turn up on this machine. If it was imported, they take over, and what was imported
 * stays as an abandoned branch. The caller saves the session.
 */
export function supersedeImport(db: Database, session: Session): void {
  if (db.run('DELETE FROM imports WHERE session = ?', session.id).changes > 0) moveHead(db, session, null)
}

/** The imported sessions that were restored from this one, and do not yet share its turns. */
export function awaitingOrigin(db: Database, { agent, nativeId }: Session): Session[] {
  return db.all(
    `${SELECT_SESSIONS}
     WHERE restored_head IS NULL
       AND id IN (SELECT session FROM imports WHERE origin ->> 'nativeId' = ? AND origin ->> 'agent' = ?)`,
    nativeId,
    agent,
  )
}

export function liveIdsOf(db: Database, session: string): Set<number> {
  return new Set(db.column<number>('SELECT id FROM messages WHERE session = ? AND live = 1', session))
}

/** The last few of a session's messages with this time. */
export function messagesAt(db: Database, session: string, time: number): number[] {
  return db.column('SELECT id FROM messages WHERE session = ? AND time = ? ORDER BY id DESC LIMIT 8', session, time)
}

/** A message and all that led up to it. */
export function markCarriedUpTo(db: Database, session: string, last: number): void {
  db.run(
    `WITH RECURSIVE path (id) AS (SELECT ? UNION ALL SELECT parent FROM messages JOIN path USING (id))
     UPDATE messages SET carried = 1 WHERE session = ? AND id IN path`,
    last,
    session,
  )
}

export function carriedAmong(db: Database, ids: readonly number[]): Set<number> {
  const sql = 'SELECT id FROM messages WHERE id IN (SELECT value FROM json_each(?)) AND carried = 1'
  return new Set(db.column<number>(sql, JSON.stringify(ids)))
}

/** The session of this machine that was last at work in each directory, newest first. */
export function lastInEachDirectory(db: Database): { session: string; cwd: string; activeAt: number }[] {
  return db.all(
    `SELECT id AS session, cwd, max(usedAt, coalesce(
       (SELECT max(created_at) FROM checkpoints WHERE session = latest.id AND kind <> 'push'), 0
     )) AS activeAt
     FROM (
       SELECT id, cwd, max(updated_at) AS usedAt FROM sessions
       WHERE cwd NOT NULL AND parent_native_id IS NULL AND message_count > 0 AND id NOT IN (SELECT session FROM imports)
       GROUP BY cwd
     ) AS latest
     ORDER BY usedAt DESC`,
  )
}

export function setMachine(db: Database, session: string, name: string): void {
  db.run('INSERT OR REPLACE INTO session_machines (session, name) VALUES (?, ?)', session, name)
}
