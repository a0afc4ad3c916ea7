import { hashOf } from '../../model/hash.ts'
import { type Compressed, compress, decompress, verified } from './compression.ts'
import { cutBytes } from './cutting.ts'
import type { Database } from './database.ts'
import { IN_PIECES, leavesOf, type NewPiece, putPieces, readPiece } from './pieces.ts'

const LARGEST_WHOLE = 16 * 1024
/** About 32 MB. */
const PIECES_REMEMBERED = 8000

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
  return readWith(db, hash, (id) => readPiece(db, id))
}

/** For several versions of the same files: a piece that they share is decompressed once. */
export function blobReader(db: Database): (hash: string) => Buffer | undefined {
  // By digest, because an id may be given out again between two reads.
  const known = new Map<string | undefined, Buffer>()
  function piece(id: number): Buffer {
    const digest = db.value<string>('SELECT hex(digest) FROM pieces WHERE id = ?', id)
    const content = known.get(digest) ?? readPiece(db, id)
    if (known.size >= PIECES_REMEMBERED) known.clear()
    known.set(digest, content)
    return content
  }
  return (hash) => readWith(db, hash, piece)
}

function readWith(db: Database, hash: string, piece: (id: number) => Buffer): Buffer | undefined {
  return db.reading(() => {
    const row = db.get<Compressed>('SELECT brotli, size FROM blobs WHERE hash = ?', hash)
    if (!row) return undefined
    if (row.brotli.length > 0) return verified(decompress(row), hash)
    const leaves = leavesOf(db, db.value('SELECT piece FROM blob_roots WHERE hash = ?', hash))
    return verified(Buffer.concat(leaves.map(({ id }) => piece(id))), hash)
  })
}
