import type { Database } from './database.ts'

const NOTHING_NAMES_BLOB = `
  NOT EXISTS (SELECT 1 FROM snapshot_blobs WHERE blob = blobs.hash)
  AND NOT EXISTS (SELECT 1 FROM piece_blobs WHERE digest = unhex(blobs.hash))
  AND NOT EXISTS (SELECT 1 FROM side_files WHERE blob = blobs.hash)
  AND NOT EXISTS (SELECT 1 FROM chunk_images WHERE blob = blobs.hash)
  AND NOT EXISTS (SELECT 1 FROM origins WHERE bundle = blobs.hash)`

const NOTHING_NAMES_PIECE = `
  NOT EXISTS (SELECT 1 FROM piece_links WHERE child = pieces.id)
  AND NOT EXISTS (SELECT 1 FROM blob_roots WHERE piece = pieces.id)
  AND NOT EXISTS (SELECT 1 FROM snapshot_roots WHERE piece = pieces.id)`

/**
 * Deletes the snapshots that no checkpoint names, and then the blobs and pieces that nothing names. It waits for
 * whatever is being stored, so never call it from inside `db.lock.shared`.
 */
export function collectUnused(db: Database): Promise<void> {
  return db.lock.exclusive(() =>
    db.transaction(() => {
      db.run('DELETE FROM snapshots WHERE NOT EXISTS (SELECT 1 FROM checkpoints WHERE snapshot = snapshots.hash)')
      for (const id of db.column<number>(`SELECT id FROM pieces WHERE ${NOTHING_NAMES_PIECE}`)) dropPiece(db, id)
      for (const hash of db.column<string>(`SELECT hash FROM blobs WHERE ${NOTHING_NAMES_BLOB}`)) dropBlob(db, hash)
    }),
  )
}

/** With all that only it names. Call it in a transaction, in `db.lock.exclusive`. */
export function dropSnapshotIfUnused(db: Database, hash: string): void {
  if (db.get('SELECT 1 FROM checkpoints WHERE snapshot = ?', hash)) return
  const root = db.value<number>('SELECT piece FROM snapshot_roots WHERE hash = ?', hash)
  const blobs = db.column<string>(
    'SELECT blob FROM snapshot_blobs WHERE snapshot = (SELECT id FROM snapshots WHERE hash = ?)',
    hash,
  )
  db.run('DELETE FROM snapshots WHERE hash = ?', hash)
  if (root !== undefined) dropPiece(db, root)
  for (const blob of blobs) dropBlob(db, blob)
}

/** If it is unused. */
function dropBlob(db: Database, hash: string): void {
  const root = db.value<number>('SELECT piece FROM blob_roots WHERE hash = ?', hash)
  db.run(`DELETE FROM blobs WHERE hash = ? AND ${NOTHING_NAMES_BLOB}`, hash)
  if (root !== undefined) dropPiece(db, root)
}

/** If it is unused. */
function dropPiece(db: Database, id: number): void {
  if (!db.get(`SELECT 1 FROM pieces WHERE id = ? AND ${NOTHING_NAMES_PIECE}`, id)) return
  const children = db.column<number>('SELECT child FROM piece_links WHERE parent = ?', id)
  const blobs = db.column<string>('SELECT lower(hex(digest)) FROM piece_blobs WHERE piece = ?', id)
  db.run('DELETE FROM pieces WHERE id = ?', id)
  for (const child of children) dropPiece(db, child)
  for (const blob of blobs) dropBlob(db, blob)
}
