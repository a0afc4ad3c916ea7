import type { Database } from './database.ts'

export interface Undo {
  redoneAt: number | null
}

/** Only for a session that `undo` made. */
export function undoOf(db: Database, session: string): Undo | undefined {
  return db.get('SELECT redone_at AS redoneAt FROM undos WHERE session = ?', session)
}
