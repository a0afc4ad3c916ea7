import type { Database } from './database.ts'

export interface Undo {
  /** The copy that it made. */
  session: string
  /** Where the thread had got to. */
  undone: string
  /** Where it reached back past a copy, that copy. */
  replaces: string | null
  /** The checkpoint of the files that it found. Null if it kept them. */
  savedFiles: string | null
  redoneAt: number | null
}

/** Only for a session that `undo` made. */
export function undoOf(db: Database, session: string): Undo | undefined {
  return db.get(
    `SELECT session, undone, replaces, saved_files AS savedFiles, redone_at AS redoneAt
     FROM undos
     WHERE session = ?`,
    session,
  )
}

/** The sessions that an undo, which has not been reversed, may have taken turns from. */
export function sessionsBeforeUndos(db: Database): string[] {
  const sql = `WITH RECURSIVE earlier (id) AS (
                 SELECT undone FROM undos WHERE redone_at IS NULL
                 UNION
                 SELECT restored_from FROM earlier JOIN sessions USING (id) WHERE restored_from IS NOT NULL
               )
               SELECT id FROM earlier`
  return db.all<{ id: string }>(sql).map(({ id }) => id)
}

export function addUndo(db: Database, undo: Omit<Undo, 'redoneAt'>): void {
  db.run(
    `INSERT INTO undos (session, undone, replaces, saved_files)
     VALUES (:session, :undone, :replaces, :savedFiles)`,
    undo,
  )
}

export function markRedone(db: Database, session: string, time: number): void {
  db.run('UPDATE undos SET redone_at = ? WHERE session = ?', time, session)
}

export function allUndos(db: Database): Omit<Undo, 'savedFiles'>[] {
  return db.all('SELECT session, undone, replaces, redone_at AS redoneAt FROM undos')
}

/** One that was made on another machine, where its saved files stay. Says whether it was news. */
export function receiveUndo(db: Database, undo: Omit<Undo, 'savedFiles'>): boolean {
  const { changes } = db.run(
    `INSERT INTO undos (session, undone, replaces, redone_at) VALUES (:session, :undone, :replaces, :redoneAt)
     ON CONFLICT DO UPDATE SET redone_at = :redoneAt WHERE redone_at IS NULL AND :redoneAt NOT NULL`,
    undo,
  )
  return changes > 0
}
