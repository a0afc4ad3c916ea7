import type { Database } from './database.ts'
import { deleteTokens } from './tokens.ts'
import { placeOfEntry } from './tree.ts'

/** A message that a checkpoint or a restored copy points at, and the means to find it again once ids have changed. */
export interface Bookmark {
  id: number
  key: string | null
  time: number | null
}

export function bookmarksIn(db: Database, session: string): Bookmark[] {
  return db.all(
    `SELECT marks.id, keys.key, coalesce(messages.time, min(marks.time)) AS time
     FROM (
       SELECT head AS id, created_at AS time FROM checkpoints WHERE session = :session
       UNION SELECT restored_head, started_at FROM sessions WHERE restored_from = :session
     ) AS marks
     LEFT JOIN messages USING (id)
     LEFT JOIN (SELECT message, min(key) AS key FROM entries WHERE session = :session GROUP BY message) AS keys
       ON keys.message = marks.id
     WHERE marks.id IS NOT NULL
     GROUP BY marks.id`,
    { session },
  )
}

export function deleteDerived(db: Database, session: string): void {
  deleteTokens(db, session)
  for (const table of ['entries', 'messages', 'packs', 'compacted'])
    db.run(`DELETE FROM ${table} WHERE session = ?`, session)
}

/** By the entry's key, or by time where the new reader names its entries differently. */
export function moveBookmarks(db: Database, session: string, bookmarks: readonly Bookmark[]): void {
  const latestBy = (time: number | null): number | null =>
    db.value('SELECT max(id) FROM messages WHERE session = ? AND time <= ?', session, time) ?? null
  const places = bookmarks.map(({ id, key, time }) => [id, (key && placeOfEntry(db, session, key)) || latestBy(time)])
  // All in one statement, because a new id may be another bookmark's old one.
  const moved = { session, places: JSON.stringify(Object.fromEntries(places)) }
  db.run(`UPDATE checkpoints SET head = :places ->> ('$."' || head || '"') WHERE session = :session`, moved)
  db.run(
    `UPDATE sessions SET restored_head = :places ->> ('$."' || restored_head || '"')
     WHERE restored_from = :session AND restored_head <> 0`,
    moved,
  )
}

export function setLostRaw(db: Database, sessions: readonly string[]): void {
  db.run('DELETE FROM lost_raw')
  db.run('INSERT OR IGNORE INTO lost_raw (session) SELECT value FROM json_each(?)', JSON.stringify(sessions))
}

export function hasLostRaw(db: Database, session: string): boolean {
  return db.get('SELECT 1 FROM lost_raw WHERE session = ?', session) !== undefined
}
