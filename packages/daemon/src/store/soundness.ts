import { decompress } from './compression.ts'
import type { Database } from './database.ts'

const COMPRESSED = `
  SELECT brotli, size FROM chunks
  UNION ALL SELECT brotli, size FROM blobs
  UNION ALL SELECT brotli, size FROM snapshots`

const GARBLED_JSON = `
  SELECT 1 FROM messages WHERE NOT json_valid(parts)
  UNION ALL SELECT 1 FROM context_versions WHERE NOT json_valid(state)
  UNION ALL SELECT 1 FROM context_ledger WHERE NOT json_valid(entry)`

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
