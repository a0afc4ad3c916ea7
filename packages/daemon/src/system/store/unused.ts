import type { Database } from './database.ts'

const NOTHING_NAMES_IT = `
  NOT EXISTS (SELECT 1 FROM snapshot_blobs WHERE blob = blobs.hash)
  AND NOT EXISTS (SELECT 1 FROM side_files WHERE blob = blobs.hash)
  AND NOT EXISTS (SELECT 1 FROM chunk_images WHERE blob = blobs.hash)
  AND NOT EXISTS (SELECT 1 FROM origins WHERE bundle = blobs.hash)`

/**
 * Deletes the snapshots that no checkpoint names, and then the blobs that nothing names. It waits for whatever is being
 * stored, so never call it from inside `db.lock.shared`.
 */
export function collectUnused(db: Database): Promise<void> {
  return db.lock.exclusive(() =>
    db.transaction(() => {
      db.run('DELETE FROM snapshots WHERE NOT EXISTS (SELECT 1 FROM checkpoints WHERE snapshot = snapshots.hash)')
      db.run(`DELETE FROM blobs WHERE ${NOTHING_NAMES_IT}`)
    }),
  )
}

/** Call it in `db.lock.exclusive`. */
export function dropBlobIfUnused(db: Database, hash: string): void {
  db.run(`DELETE FROM blobs WHERE hash = ? AND ${NOTHING_NAMES_IT}`, hash)
}
