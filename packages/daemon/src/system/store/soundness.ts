import { type Compressed, decompress, verified } from './compression.ts'
import type { Database } from './database.ts'
import { LACKS_PACK } from './packs.ts'

/** By table. */
export const JSON_COLUMNS: Readonly<Record<string, string[]>> = {
  checkpoints: ['decisions'],
  chunks: ['reader_state'],
  context_ledger: ['entry'],
  context_versions: ['state'],
  identities: ['identity'],
  imports: ['origin'],
  messages: ['parts'],
  note_places: ['origin'],
  origins: ['origin'],
  sources: ['source', 'cursor', 'reader_state'],
  tokens: ['requests'],
  topics: ['absent', 'body'],
}

const COMPRESSED = `
  SELECT brotli, size, NULL AS hash FROM chunks
  UNION ALL SELECT brotli, size, NULL FROM packs
  UNION ALL SELECT brotli, size, lower(hex(digest)) FROM pieces
  UNION ALL SELECT brotli, size, hash FROM blobs WHERE hash NOT IN (SELECT hash FROM blob_roots)
  UNION ALL SELECT brotli, size, hash FROM snapshots WHERE hash NOT IN (SELECT hash FROM snapshot_roots)`

const MISSING_PIECE = `
  SELECT 1 FROM (SELECT child AS id FROM piece_links UNION ALL SELECT piece FROM blob_roots UNION ALL SELECT piece FROM snapshot_roots)
  WHERE id NOT IN (SELECT id FROM pieces)`

const MISSING_PACK = `SELECT 1 FROM messages WHERE ${LACKS_PACK}`

const GARBLED_JSON = Object.entries(JSON_COLUMNS)
  .flatMap(([table, columns]) => columns.map((column) => `SELECT 1 FROM ${table} WHERE NOT json_valid(${column})`))
  .join(' UNION ALL ')

/** Checks the pages, and the long values that SQLite does not look into. It reads the whole file, so it is slow. */
export function isSound({ connection }: Database): boolean {
  try {
    if (connection.pragma('integrity_check(1)', { simple: true }) !== 'ok') return false
    for (const row of connection.prepare<[], Compressed & { hash: string | null }>(COMPRESSED).iterate()) {
      const content = decompress(row)
      if (row.hash !== null) verified(content, row.hash)
    }
    return [MISSING_PIECE, MISSING_PACK, GARBLED_JSON].every((sql) => connection.prepare(sql).get() === undefined)
  } catch {
    return false
  }
}
