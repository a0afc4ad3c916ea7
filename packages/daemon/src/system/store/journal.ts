import { hashOf } from '../../model/hash.ts'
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

export function receiveJournalRow(
  db: Database,
  session: string,
  key: string,
  { time, source, text }: JournalRow,
): void {
  addJournalRow(db, session, { time, source, text })
  db.run('INSERT INTO received_entries (entry, key) VALUES (last_insert_rowid(), ?)', key)
}

/** Every entry, oldest first, with what it is known by on all machines. No text goes into that, since it may be redacted. */
export function keyedEntries(db: Database): (JournalRow & { session: string; key: string; received: boolean })[] {
  return db
    .all<JournalRow & { session: string; key: string | null; rank: number }>(
      `SELECT session, time, source, text, key,
              row_number() OVER (PARTITION BY session, time, source ORDER BY id) AS rank
       FROM journal LEFT JOIN received_entries ON entry = id
       ORDER BY id`,
    )
    .map(({ key, rank, ...row }) => ({
      ...row,
      key: key ?? hashOf(`${row.session} ${row.time} ${rank} ${row.source}`).slice(0, 24),
      received: key !== null,
    }))
}
