import type { Checkpoint } from '../../model/checkpoint.ts'
import { snapshotOf } from './checkpoints.ts'
import type { Database } from './database.ts'
import { pathNow } from './moves.ts'

const MOST_BASES = 50

export function receiveBases(db: Database, checkpoint: string, bases: readonly string[]): void {
  db.run(
    'INSERT OR REPLACE INTO received_bases (checkpoint, bases) VALUES (?, ?)',
    checkpoint,
    [...new Set(bases)].slice(0, MOST_BASES).join(' '),
  )
}

/** Nothing for a checkpoint whose files were saved here. */
export function receivedBases(db: Database, checkpoint: string): string[] | undefined {
  return db
    .get<{ bases: string }>('SELECT bases FROM received_bases WHERE checkpoint = ?', checkpoint)
    ?.bases.split(' ')
}

/** Notes that a worktree now has a checkpoint's files. */
export function recordBases(db: Database, root: string, checkpoint: Checkpoint): void {
  db.run(
    'INSERT INTO tree_bases (session, root, since, bases) SELECT id, ?, ?, ? FROM sessions WHERE id = ?',
    root,
    Date.now(),
    basesOf(db, checkpoint).join(' '),
    checkpoint.session,
  )
}

/** The checkpoints that went from one machine to another, and whose files this one's grew out of. Newest first. */
export function basesOf(db: Database, checkpoint: Checkpoint): string[] {
  const received = receivedBases(db, checkpoint.id)
  if (received) return received
  const earlier = db.all<{ root: string; since: number; bases: string }>(
    'SELECT root, since, bases FROM tree_bases WHERE since < ? ORDER BY rowid DESC',
    checkpoint.createdAt,
  )
  if (earlier.length === 0) return []
  const here = snapshotOf(db, checkpoint)?.root
  return earlier.find(({ root, since }) => pathNow(db, root, since) === here)?.bases.match(/\S+/g) ?? []
}
