import { blobsOf, withContents } from '../../../model/snapshot.ts'
import { hasBlob } from '../blobs.ts'
import type { Database } from '../database.ts'
import { messagesMentioning } from '../messages.ts'
import { linkSnapshot, putSnapshot, readSnapshot } from '../snapshots.ts'
import { sessionIds } from './mending.ts'
import { mendPieces } from './pieces.ts'

const SNAPSHOT_LOST = 'Its snapshot was lost when the database was damaged.'

/** Makes each snapshot name the files that it has lost as unreadable, so that the rest can still be put back. */
export async function mendSnapshots(db: Database): Promise<void> {
  db.transaction(() => mendPieces(db))
  // The id of a snapshot that is gone may be given out again.
  db.run('DELETE FROM snapshot_blobs')
  const sql = 'SELECT id, hash, length(brotli) > 0 AS isWhole FROM snapshots'
  for (const { id, hash, isWhole } of db.all<{ id: number; hash: string; isWhole: number }>(sql)) {
    const snapshot = readSnapshot(db, hash)
    if (!snapshot) continue
    if (isWhole) linkSnapshot(db, id, snapshot)
    if ([...blobsOf(snapshot)].every((blob) => hasBlob(db, blob))) continue

    const rest = withContents(snapshot, (content) =>
      'hash' in content && !hasBlob(db, content.hash) ? { size: content.size, omitted: 'unreadable' } : content,
    )
    db.run('UPDATE checkpoints SET snapshot = ? WHERE snapshot = ?', await putSnapshot(db, rest), hash)
    db.run('DELETE FROM snapshots WHERE id = ?', id)
    db.run('DELETE FROM snapshot_blobs WHERE snapshot = ?', id)
    db.run('DELETE FROM snapshot_roots WHERE hash = ?', hash)
  }
}

/** The sessions whose raw records have lost an image, or may have, where the list of images is itself damaged. */
export function sessionsLackingImages(db: Database, listIsDamaged: boolean): Set<string> {
  const sessions = db.column<string>(
    'SELECT session FROM chunks JOIN chunk_images ON chunk = chunks.id WHERE blob NOT IN (SELECT hash FROM blobs)',
  )
  const showsImage = (session: string): boolean => messagesMentioning(db, session, '"type":"image"').length > 0
  return new Set([...sessions, ...(listIsDamaged ? sessionIds(db).filter(showsImage) : [])])
}

/** Rows that can do without what they named stay. The others go. */
export function mendReferences(db: Database): void {
  db.run(
    'UPDATE checkpoints SET snapshot = NULL, problem = ? WHERE snapshot NOTNULL AND snapshot NOT IN (SELECT hash FROM snapshots)',
    SNAPSHOT_LOST,
  )
  db.run('UPDATE topics SET checkpoint = NULL WHERE checkpoint NOT IN (SELECT id FROM checkpoints)')
  db.run('UPDATE origins SET bundle = NULL WHERE bundle NOT IN (SELECT hash FROM blobs)')

  const links = db.all<{ child: string; column: string; parent: string; key: string }>(
    `SELECT list.name AS child, link."from" AS column, link."table" AS parent,
            coalesce(link."to", (SELECT name FROM pragma_table_info(link."table") WHERE pk)) AS key
     FROM sqlite_schema AS list, pragma_foreign_key_list(list.name) AS link
     WHERE list.type = 'table'
     ORDER BY list.rowid`,
  )
  for (const { child, column, parent, key } of links) {
    db.run(`DELETE FROM ${child} WHERE ${column} NOTNULL AND ${column} NOT IN (SELECT ${key} FROM ${parent})`)
  }
}

/** So that the next push and pull go through everything again, and bring back what the remote has. */
export function forgetSyncProgress(db: Database): void {
  db.run('UPDATE remote SET head = NULL, context_mark = NULL')
  for (const table of ['remote_pushed', 'remote_pulled', 'remote_unread']) db.run(`DELETE FROM ${table}`)
}
