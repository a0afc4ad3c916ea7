import { hashOf } from '../../model/hash.ts'
import { blobsOf, type Snapshot } from '../../model/snapshot.ts'
import { compress, decompress } from './compression.ts'
import type { Database } from './database.ts'

/** Stores a snapshot unless an identical one is there, and gives its id. Its blobs must be stored already. */
export async function putSnapshot(db: Database, snapshot: Snapshot): Promise<string> {
  const json = Buffer.from(JSON.stringify(snapshot))
  const hash = hashOf(json)
  if (db.get('SELECT 1 FROM snapshots WHERE hash = ?', hash)) return hash
  const brotli = await compress(json)
  db.transaction(() => {
    const sql = 'INSERT OR IGNORE INTO snapshots (hash, size, brotli) VALUES (?, ?, ?)'
    const added = db.run(sql, hash, json.length, brotli)
    if (added.changes === 0) return
    for (const blob of blobsOf(snapshot)) {
      db.run('INSERT INTO snapshot_blobs (snapshot, blob) VALUES (?, ?)', added.lastInsertRowid, blob)
    }
  })
  return hash
}

export function readSnapshot(db: Database, id: string): Snapshot | undefined {
  const row = db.get<{ brotli: Buffer; size: number }>('SELECT brotli, size FROM snapshots WHERE hash = ?', id)
  return row && JSON.parse(decompress(row).toString())
}
