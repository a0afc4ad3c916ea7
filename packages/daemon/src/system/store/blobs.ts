import { hashOf } from '../../model/hash.ts'
import { type Compressed, compress, decompress, verified } from './compression.ts'
import { cutBytes } from './cutting.ts'
import type { Database } from './database.ts'
import { IN_PIECES, leavesOf, type NewPiece, putPieces, readPiece } from './pieces.ts'

const LARGEST_WHOLE = 16 * 1024

const INSERT_BLOB = 'INSERT OR IGNORE INTO blobs (hash, size, brotli) VALUES (?, ?, ?)'

export function hasBlob(db: Database, hash: string): boolean {
  return db.get('SELECT 1 FROM blobs WHERE hash = ?', hash) !== undefined
}

/** Stores content unless it is there already, and gives its hash. A large one shares pieces with its other versions. */
export async function putBlob(db: Database, content: Uint8Array): Promise<string> {
  if (content.length <= LARGEST_WHOLE) return putWholeBlob(db, content)
  const hash = hashOf(content)
  if (hasBlob(db, hash)) return hash
  const root = await putPieces(db, piecesOf(content))
  db.transaction(() => {
    if (db.run(INSERT_BLOB, hash, content.length, IN_PIECES).changes === 0) return
    db.run('INSERT INTO blob_roots (hash, piece) VALUES (?, ?)', hash, root)
  })
  return hash
}

/** Quicker and smaller than `putBlob`, for content that will have no other versions. */
export async function putWholeBlob(db: Database, content: Uint8Array): Promise<string> {
  const hash = hashOf(content)
  if (!hasBlob(db, hash)) db.run(INSERT_BLOB, hash, content.length, await compress(content))
  return hash
}

function* piecesOf(whole: Uint8Array): Generator<NewPiece> {
  for (const content of cutBytes(whole)) yield { kind: 'bytes', content }
}

export function readBlob(db: Database, hash: string): Buffer | undefined {
  return db.reading(() => {
    const row = db.get<Compressed>('SELECT brotli, size FROM blobs WHERE hash = ?', hash)
    if (!row) return undefined
    if (row.brotli.length > 0) return verified(decompress(row), hash)
    const leaves = leavesOf(db, db.value('SELECT piece FROM blob_roots WHERE hash = ?', hash))
    return verified(Buffer.concat(leaves.map(({ id }) => readPiece(db, id))), hash)
  })
}
