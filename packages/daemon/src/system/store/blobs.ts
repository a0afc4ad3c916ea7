import { hashOf } from '../../model/hash.ts'
import { compress, decompress } from './compression.ts'
import type { Database } from './database.ts'

export function hasBlob(db: Database, hash: string): boolean {
  return db.get('SELECT 1 FROM blobs WHERE hash = ?', hash) !== undefined
}

/** Stores content unless it is there already, and gives its hash. */
export async function putBlob(db: Database, content: Uint8Array): Promise<string> {
  const hash = hashOf(content)
  if (!hasBlob(db, hash)) {
    const brotli = await compress(content)
    db.run('INSERT OR IGNORE INTO blobs (hash, size, brotli) VALUES (?, ?, ?)', hash, content.length, brotli)
  }
  return hash
}

export function readBlob(db: Database, hash: string): Buffer | undefined {
  const row = db.get<{ brotli: Buffer; size: number }>('SELECT brotli, size FROM blobs WHERE hash = ?', hash)
  return row && decompress(row)
}
