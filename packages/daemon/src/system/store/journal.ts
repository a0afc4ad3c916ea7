import type { Database } from './database.ts'

export interface JournalRow {
  time: number
  source: string
  text: string
}

export function addJournalRow(db: Database, session: string, row: JournalRow): void {
  db.run('INSERT INTO journal (session, time, source, text) VALUES (:session, :time, :source, :text)', {
    session,
    ...row,
  })
}

/** Some sessions' entries as one journal, oldest first: the last `limit` of them, before the last `offset`. */
export function journalRows(db: Database, sessions: readonly string[], limit: number, offset: number): JournalRow[] {
  const rows = db.all<JournalRow>(
    `SELECT time, source, text FROM journal
     WHERE session IN (SELECT value FROM json_each(?))
     ORDER BY id DESC
     LIMIT ? OFFSET ?`,
    ...[JSON.stringify(sessions), limit, offset],
  )
  return rows.reverse()
}
