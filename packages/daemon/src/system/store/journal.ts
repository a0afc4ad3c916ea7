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
