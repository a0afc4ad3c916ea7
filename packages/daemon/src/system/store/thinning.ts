import { statfsSync } from 'node:fs'
import { type Database, vacuum } from './database.ts'
import { dropSnapshotIfUnused } from './unused.ts'

const CHECKPOINTS_A_SLICE = 500
const PAGES_A_SLICE = 128

/** What is older than a cutoff was stamped before its time, and also recorded before its sequence. */
export interface Cutoff {
  time: number
  sequence: number
}

/** Moves the stored clock towards `now` by at most `step`, never back, and gives the earlier of the two. */
export function advanceClock(db: Database, now: number, step: number): number {
  const time = db.value<number>(
    `INSERT INTO thinning_clock (id, time) VALUES (1, :now)
     ON CONFLICT DO UPDATE SET time = max(time, min(:now, time + :step))
     RETURNING time`,
    { now, step },
  )
  return Math.min(now, time ?? now)
}

/** A checkpoint that was recorded after a recent one is recent too, whatever a clock that was set back stamped on it. */
export function cutoffAt(db: Database, time: number, now: number): Cutoff {
  const sequence = db.value<number | null>(
    `SELECT coalesce(
       (SELECT min(sequence) FROM checkpoints WHERE created_at BETWEEN ? AND ?),
       (SELECT max(sequence) FROM checkpoints)
     )`,
    time,
    now,
  )
  return { time, sequence: sequence ?? 0 }
}

/** The ids of the checkpoints whose snapshots may go, oldest first. Each slice is a short query, and may be empty. */
export function* expendable(db: Database, all: Cutoff, daily: Cutoff): Generator<string[]> {
  for (let from = 0; from < all.sequence; from += CHECKPOINTS_A_SLICE) {
    yield db.column<string>(
      `SELECT id FROM (
         SELECT id, sequence, kind, created_at, (
           SELECT created_at FROM checkpoints AS later INDEXED BY checkpoints_by_session
           WHERE session = this.session AND sequence > this.sequence AND snapshot IS NOT NULL AND kind <> 'undo'
           ORDER BY sequence LIMIT 1
         ) AS next_at
         FROM checkpoints AS this
         WHERE sequence >= :from AND sequence < :to AND created_at < :allTime
           AND kind <> 'manual' AND +snapshot IS NOT NULL
       )
       WHERE next_at IS NOT NULL AND (
         (created_at < :dailyTime AND sequence < :dailySequence)
         OR (kind <> 'undo' AND created_at / 86400000 = next_at / 86400000)
       )
       ORDER BY sequence`,
      {
        from,
        to: Math.min(from + CHECKPOINTS_A_SLICE, all.sequence),
        allTime: all.time,
        dailyTime: daily.time,
        dailySequence: daily.sequence,
      },
    )
  }
}

/** Takes a checkpoint's snapshot away, with the contents that nothing else names. Call it in `db.lock.exclusive`. */
export function dropSnapshot(db: Database, id: string, problem: string): void {
  db.transaction(() => {
    const hash = db.value<string | null>('SELECT snapshot FROM checkpoints WHERE id = ?', id)
    if (!hash) return
    db.run('UPDATE checkpoints SET snapshot = NULL, problem = ? WHERE id = ?', problem, id)
    dropSnapshotIfUnused(db, hash)
  })
}

/** Gives some free pages back to the file system, and tells whether to call again. */
export function shrink({ connection }: Database): boolean {
  const free = (): number => Number(connection.pragma('freelist_count', { simple: true }))
  const before = free()
  if (before === 0) return false
  connection.exec(`PRAGMA incremental_vacuum(${PAGES_A_SLICE})`)
  const after = free()
  // The file is cut only when the log is folded in.
  if (after === 0) connection.pragma('wal_checkpoint(PASSIVE)')
  return after > 0 && after < before
}

/** Writes the file anew with full pages, if the disk has room to spare for the two copies that this makes. */
export function rewriteIfRoom(db: Database): boolean {
  if (db.connection.memory) return false
  const { bavail, bsize } = statfsSync(db.connection.name)
  if (bavail * bsize < 4 * usedBytes(db)) return false
  vacuum(db)
  return true
}

/** The file without its free pages. */
export function usedBytes(db: Database): number {
  const sql =
    'SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size'
  return db.value(sql) ?? 0
}

export function freeBytes(db: Database): number {
  return db.value('SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size') ?? 0
}

/** Another program's open read prevents it. */
export function emptyLog(db: Database): void {
  db.get('PRAGMA wal_checkpoint(TRUNCATE)')
}

/**
 * The snapshots that may go to make room, in the order in which they should: the oldest first, but a session's latest
 * and those from before a rewind last. Never those of a manual checkpoint, the newest, or of a rewind since `undoSince`.
 */
export function evictable(db: Database, undoSince: number): string[] {
  return db.column(
    `WITH latest AS (SELECT max(sequence) FROM checkpoints WHERE snapshot NOTNULL AND kind <> 'undo' GROUP BY session)
     SELECT snapshot FROM checkpoints
     WHERE snapshot NOTNULL
     GROUP BY snapshot
     HAVING NOT max(
       kind = 'manual' OR (kind = 'undo' AND created_at >= ?)
       OR sequence = (SELECT max(sequence) FROM checkpoints WHERE snapshot NOTNULL)
     )
     ORDER BY max(kind = 'undo' OR sequence IN latest), max(created_at), max(sequence)`,
    undoSince,
  )
}

/** Takes a snapshot from its checkpoints, unless one has named it after `upTo`. Call it in `db.lock.exclusive`. */
export function evict(db: Database, hash: string, upTo: number, problem: string): number {
  return db.transaction(() => {
    if (db.get('SELECT 1 FROM checkpoints WHERE snapshot = ? AND sequence > ?', hash, upTo)) return 0
    const sql = `UPDATE checkpoints SET snapshot = NULL, problem = ? WHERE snapshot = ? AND kind <> 'manual'`
    const { changes } = db.run(sql, problem, hash)
    dropSnapshotIfUnused(db, hash)
    return changes
  })
}

export function lastSequence(db: Database): number {
  return db.value<number | null>('SELECT max(sequence) FROM checkpoints') ?? 0
}
