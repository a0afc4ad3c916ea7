import type Database from 'better-sqlite3'
import { plausibleTime } from '../../../model/time.ts'
import type { Source } from '../agent.ts'
import { withSnapshot } from '../sqlite-file.ts'

export interface Connection {
  db: Database.Database
  /** SQL for "this message is history": live or summarised away, but not rewound or superseded. */
  isHistory: string
}

/** Hermes adds columns without raising its schema version, so the tables are asked instead. */
export function withDatabase<T>(path: string, read: (connection: Connection) => T): T | undefined {
  return withSnapshot(path, (db) => {
    // Rows are copied with whatever columns they have, so without these they would pass for empty messages.
    db.prepare('SELECT m.id, m.role, m.content, m.timestamp, s.started_at FROM messages m, sessions s')
    const columns = db.prepare<[], string>(`SELECT name FROM pragma_table_info('messages')`).pluck().all()
    const flags = ['active', 'compacted'].filter((name) => columns.includes(name))
    return read({ db, isHistory: flags.includes('active') ? `(${flags.join(' OR ')})` : '1' })
  })
}

interface SourceRow {
  id: string
  title?: string | null
  cwd?: string | null
  origin_json?: string | null
  output_tokens?: number | null
  started_at: number
  last_time: number | null
  messages: string
}

export function selectSources({ db, isHistory }: Connection, clauses: string, ...values: unknown[]): Source[] {
  const sql = `
    SELECT s.*,
      (SELECT max(timestamp) FROM messages WHERE session_id = s.id) AS last_time,
      (SELECT json_array(max(id), sum(${isHistory})) FROM messages WHERE session_id = s.id) AS messages
    FROM sessions s ${clauses}`
  return db
    .prepare<unknown[], SourceRow>(sql)
    .all(...values)
    .map((row) => ({
      nativeId: row.id,
      path: db.name,
      updatedAt: plausibleTime((row.last_time ?? row.started_at) * 1000) ?? plausibleTime(row.started_at * 1000) ?? 0,
      stamp: JSON.stringify([row.messages, row.title, row.cwd, row.output_tokens, ...(row.origin_json ? [true] : [])]),
    }))
}
