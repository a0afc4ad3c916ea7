import type { Database } from './database.ts'

export function setPinned(db: Database, session: string, pinned: boolean): void {
  db.run(pinned ? 'INSERT OR IGNORE INTO pins (session) VALUES (?)' : 'DELETE FROM pins WHERE session = ?', session)
}

export function isPinned(db: Database, session: string): boolean {
  return db.get('SELECT 1 FROM pins WHERE session = ?', session) !== undefined
}

export function pinnedSessions(db: Database): string[] {
  return db.column('SELECT session FROM pins')
}
