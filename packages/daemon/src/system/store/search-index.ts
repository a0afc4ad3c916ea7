import { TAIL_MARK } from '../../model/search-words.ts'
import type { Database } from './database.ts'
import { type MessageRow, toRow } from './message-row.ts'
import { messagesOf } from './messages.ts'
import { unabridger } from './whole-messages.ts'

const PAGES_A_STEP = 200

export type Unindexed = [id: number, row: MessageRow]

/** Sees to it that some messages are indexed before their transaction ends. */
export type Index = (rows: Unindexed[]) => void

/**
 * Indexes messages under their ids, replacing what was there. Give a transaction's messages in one call, because FTS5
 * writes out a segment whenever another statement opens a savepoint, or an id is lower than the one before.
 */
export function indexRows(db: Database, rows: readonly Unindexed[]): void {
  for (const [id, { said, done }] of rows.toSorted(([a], [b]) => a - b)) {
    if (!said && !done) continue
    db.run('INSERT OR REPLACE INTO search_index (rowid, said, done) VALUES (?, ?, ?)', BigInt(id), said, done)
  }
}

/** Indexes all of a session, carried messages too: for a copy whose origin is gone. */
export function indexSession(db: Database, session: string): void {
  const unabridge = unabridger(db, session)
  db.transaction(() => {
    for (const row of messagesOf(db, session, { all: true })) indexRows(db, [[row.id, toRow(unabridge(row))]])
  })
}

/** The sessions that await `indexTails`, newest first. */
export function searchBacklog(db: Database): string[] {
  return db.column('SELECT session FROM search_backlog CROSS JOIN sessions ON id = session ORDER BY updated_at DESC')
}

/** Indexes again those of a session's indexed messages that have an identifier with tails. */
export function indexTails(db: Database, session: string): void {
  const unabridge = unabridger(db, session)
  db.transaction(() => {
    const rows = messagesOf(db, session, { all: true })
      .filter(({ id }) => db.get('SELECT 1 FROM search_index WHERE rowid = ?', BigInt(id)))
      .map((message): Unindexed => [message.id, toRow(unabridge(message))])
    db.run('DELETE FROM search_backlog WHERE session = ?', session)
    indexRows(
      db,
      rows.filter(([, { said, done }]) => said.includes(TAIL_MARK) || done.includes(TAIL_MARK)),
    )
  })
}

/** Call it while the session's messages still exist. Their words stay in the file until `compactIndex`. */
export function unindexSession(db: Database, session: string): void {
  db.run('DELETE FROM search_index WHERE rowid IN (SELECT id FROM messages WHERE session = ?)', session)
}

/** One short step of merging the index into a single segment. Says whether it found any work. */
export function mergeIndex(db: Database, isFirstStep: boolean): boolean {
  const changes = (): number => db.value('SELECT total_changes()') ?? 0
  const before = changes()
  // A negative number begins a merge of all segments, and a positive one goes on with it.
  const pages = isFirstStep ? -PAGES_A_STEP : PAGES_A_STEP
  db.run(`INSERT INTO search_index (search_index, rank) VALUES ('merge', ?)`, BigInt(pages))
  return changes() - before > 1
}

/** Rewrites the whole index without the words of what has left it. */
export function compactIndex(db: Database): void {
  db.run(`INSERT INTO search_index (search_index) VALUES ('optimize')`)
}
