import { decompress } from './compression.ts'
import type { Database } from './database.ts'

/** By table. */
export const JSON_COLUMNS: Readonly<Record<string, string[]>> = {
  checkpoints: ['decisions'],
  chunks: ['reader_state'],
  context_ledger: ['entry'],
  context_versions: ['state'],
  identities: ['identity'],
  imports: ['origin'],
  messages: ['parts'],
  origins: ['origin'],
  sources: ['source', 'cursor', 'reader_state'],
  tokens: ['requests'],
  topics: ['absent', 'body'],
}

const COMPRESSED = `
  SELECT brotli, size FROM chunks
  UNION ALL SELECT brotli, size FROM blobs
  UNION ALL SELECT brotli, size FROM snapshots`

const GARBLED_JSON = Object.entries(JSON_COLUMNS)
  .flatMap(([table, columns]) => columns.map((column) => `SELECT 1 FROM ${table} WHERE NOT json_valid(${column})`))
  .join(' UNION ALL ')

/** Checks the pages, and the long values that SQLite does not look into. It reads the whole file, so it is slow. */
export function isSound({ connection }: Database): boolean {
  try {
    if (connection.pragma('integrity_check(1)', { simple: true }) !== 'ok') return false
    for (const row of connection.prepare<[], { brotli: Buffer; size: number }>(COMPRESSED).iterate()) decompress(row)
    return connection.prepare(GARBLED_JSON).get() === undefined
  } catch {
    return false
  }
}
