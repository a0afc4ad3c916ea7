import { Origin } from '../../model/identity.ts'
import type { Database } from './database.ts'
import { moveNotes } from './moves.ts'

/** A project of another machine. Its notes are kept under `name` until its clone here is `found`. */
export interface NotePlace {
  name: string
  origin: Origin
  found: string | null
}

export function notePlaces(db: Database, which: 'all' | 'unfound' = 'all'): NotePlace[] {
  return db
    .all<Omit<NotePlace, 'origin'> & { origin: string }>(
      `SELECT name, origin, found FROM note_places WHERE found IS NULL OR ? = 'all'`,
      which,
    )
    .map((row) => ({ ...row, origin: Origin.parse(JSON.parse(row.origin)) }))
}

/** With a clone, what was kept under the name becomes that project's. */
export function putNotePlace(db: Database, { name, origin, found }: NotePlace): void {
  db.transaction(() => {
    db.run('INSERT OR REPLACE INTO note_places VALUES (?, ?, ?)', name, JSON.stringify(origin), found)
    if (found && found !== name) moveNotes(db, name, found)
  })
}

export function projectsWithNotes(db: Database): string[] {
  return db.column(
    'SELECT project FROM topics UNION SELECT project FROM context_versions UNION SELECT project FROM context_ledger',
  )
}
