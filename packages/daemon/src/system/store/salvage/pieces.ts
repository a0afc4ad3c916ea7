import { readBlob } from '../blobs.ts'
import type { Database } from '../database.ts'
import { mayBeGarbledValue } from '../faults.ts'
import { childrenOf, linkChildren, type PieceKind, readPiece } from '../pieces.ts'
import { linkChanges, readSnapshot } from '../snapshots.ts'

const IN_PIECES = [
  { table: 'blobs', roots: 'blob_roots', read: readBlob },
  { table: 'snapshots', roots: 'snapshot_roots', read: readSnapshot },
]

/** Links the pieces again, and deletes the blobs and snapshots that they no longer add up to. */
export function mendPieces(db: Database): void {
  db.run('DELETE FROM piece_links')
  db.run('DELETE FROM piece_blobs')
  const sql = `SELECT id, kind FROM pieces WHERE kind IN ('node', 'changes', 'untracked') ORDER BY id`
  for (const { id, kind } of db.all<{ id: number; kind: PieceKind }>(sql)) {
    if (kind === 'node') mendNode(db, id)
    else linkChanges(db, id, JSON.parse(readPiece(db, id).toString()))
  }
  for (const { table, roots, read } of IN_PIECES) {
    for (const hash of db.column<string>(`SELECT hash FROM ${table} WHERE length(brotli) = 0`)) {
      if (isGarbled(() => read(db, hash))) db.run(`DELETE FROM ${table} WHERE hash = ?`, hash)
    }
    db.run(`DELETE FROM ${roots} WHERE hash NOT IN (SELECT hash FROM ${table} WHERE length(brotli) = 0)`)
  }
}

function mendNode(db: Database, id: number): void {
  const children = childrenOf(db, id)
  const isWhole = children.every((child) => child < id && db.get('SELECT 1 FROM pieces WHERE id = ?', child))
  if (isWhole) linkChildren(db, id, children)
  else db.run('DELETE FROM pieces WHERE id = ?', id)
}

function isGarbled(read: () => unknown): boolean {
  try {
    read()
    return false
  } catch (error) {
    if (mayBeGarbledValue(error)) return true
    throw error
  }
}
