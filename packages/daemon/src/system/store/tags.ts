import type { Database } from './database.ts'

export function addTags(db: Database, session: string, tags: readonly string[]): void {
  for (const tag of tags) db.run('INSERT OR IGNORE INTO tags (session, tag) VALUES (?, ?)', session, tag)
}

/** A session's own and its lane's, sorted. */
export function tagsOf(db: Database, session: string): string[] {
  return db.column(
    `SELECT DISTINCT tag FROM tags
     WHERE session IN (:session, (SELECT lane FROM lane_sessions WHERE session = :session))
     ORDER BY tag`,
    { session },
  )
}
