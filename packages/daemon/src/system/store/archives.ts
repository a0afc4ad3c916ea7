import type { Database } from './database.ts'

/** Null takes it out of the archive. */
export function setArchived(db: Database, session: string, time: number | null): void {
  if (time === null) db.run('DELETE FROM archives WHERE session = ?', session)
  else db.run('INSERT OR REPLACE INTO archives (session, archived_at) VALUES (?, ?)', session, time)
}

export function archivedAt(db: Database, session: string): number | undefined {
  return db.value('SELECT archived_at FROM archives WHERE session = ?', session)
}

export function archivedSessions(db: Database): string[] {
  return db.column('SELECT session FROM archives')
}
