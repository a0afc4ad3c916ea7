import { randomBytes } from 'node:crypto'
import type { Checkpoint, CheckpointKind } from '../../model/checkpoint.ts'
import type { Snapshot } from '../../model/snapshot.ts'
import type { Database } from './database.ts'
import { pathNow } from './moves.ts'
import { keptOrigin } from './origins.ts'
import { readSnapshot } from './snapshots.ts'

const ID_BYTES = 4

type Row = Omit<Checkpoint, 'decisions'> & { decisions: string | null }

const INSERT_CHECKPOINT = `
  INSERT INTO checkpoints (id, session, kind, head, created_at, snapshot, problem, title, summary, decisions)
  VALUES (:id, :session, :kind, :head, :createdAt, :snapshot, :problem, :title, :summary, :decisions)`

function toRow(checkpoint: Checkpoint): Row {
  return { ...checkpoint, decisions: checkpoint.decisions && JSON.stringify(checkpoint.decisions) }
}

/** Newest first, like every list here. */
function select(db: Database, condition: string, parameters: object, limit = -1): Checkpoint[] {
  const rows = db.all<Row>(
    `SELECT id, session, kind, head, created_at AS createdAt, snapshot, problem, title, summary, decisions
     FROM checkpoints
     WHERE ${condition}
     ORDER BY sequence DESC
     LIMIT :limit`,
    { ...parameters, limit },
  )
  return rows.map((row) => ({ ...row, decisions: row.decisions === null ? null : JSON.parse(row.decisions) }))
}

export function addCheckpoint(db: Database, fields: Omit<Checkpoint, 'id'>): Checkpoint {
  const checkpoint = { id: freeId(db), ...fields }
  db.run(INSERT_CHECKPOINT, toRow(checkpoint))
  return checkpoint
}

/** One that is here already takes the notes, and the snapshot if there is one. */
export function putCheckpoint(db: Database, checkpoint: Checkpoint): void {
  db.run(
    `${INSERT_CHECKPOINT}
     ON CONFLICT (id) DO UPDATE
     SET title = :title, summary = :summary, decisions = :decisions,
         snapshot = coalesce(:snapshot, snapshot), problem = iif(:snapshot IS NULL, problem, NULL)`,
    toRow(checkpoint),
  )
}

function freeId(db: Database): string {
  const id = randomBytes(ID_BYTES).toString('hex')
  return checkpointById(db, id) ? freeId(db) : id
}

export function checkpointById(db: Database, id: string): Checkpoint | undefined {
  return select(db, 'id = :id', { id })[0]
}

export function checkpointAt(
  db: Database,
  session: string,
  head: number | null,
  kind: CheckpointKind,
): Checkpoint | undefined {
  return select(db, 'session = :session AND head IS :head AND kind = :kind', { session, head, kind }).at(-1)
}

export function checkpointsOf(db: Database, session: string, limit = -1): Checkpoint[] {
  return select(db, 'session = :session', { session }, limit)
}

export function checkpointsOfAll(db: Database, sessions: readonly string[]): Checkpoint[] {
  return select(db, 'session IN (SELECT value FROM json_each(:sessions))', { sessions: JSON.stringify(sessions) })
}

/** An undo and a push are passed over: they hold files that the conversation never saw. */
export function lastWithSnapshot(db: Database, session: string, upTo: number | null = null): Checkpoint | undefined {
  const condition = `session = :session AND snapshot IS NOT NULL AND kind NOT IN ('undo', 'push')
                     AND (:upTo IS NULL OR coalesce(head, 0) <= :upTo)`
  return select(db, condition, { session, upTo }, 1)[0]
}

/** With its root where that worktree is now, unless it is another machine's. */
export function snapshotOf(db: Database, checkpoint: Checkpoint | undefined): Snapshot | undefined {
  const snapshot = checkpoint?.snapshot ? readSnapshot(db, checkpoint.snapshot) : undefined
  return whereItIsNow(db, checkpoint, snapshot)
}

export function whereItIsNow(db: Database, checkpoint?: Checkpoint, snapshot?: Snapshot): Snapshot | undefined {
  if (!checkpoint || !snapshot) return undefined
  const root = pathNow(db, snapshot.root, checkpoint.createdAt)
  const stays = root === snapshot.root || (checkpoint.kind !== 'undo' && keptOrigin(db, checkpoint.session))
  return stays ? snapshot : { ...snapshot, root }
}

/** Those whose id starts with a text, or whose title it is. */
export function checkpointsNamed(db: Database, text: string): Checkpoint[] {
  return select(db, 'substr(id, 1, length(:text)) = lower(:text) OR lower(title) = lower(:text)', { text })
}

/** The checkpoints of a session's project whose files came from another machine. */
export function receivedInProjectOf(db: Database, session: string, limit: number): Checkpoint[] {
  const condition = `snapshot IS NOT NULL
    AND session IN (SELECT id FROM sessions WHERE project = (SELECT project FROM sessions WHERE id = :session))
    AND id IN (SELECT checkpoint FROM received_bases)`
  return select(db, condition, { session }, limit)
}

/** The manual checkpoints made here on imported sessions. One that came along has received files, or this `problem`. */
export function addedToImports(db: Database, problem: string): Checkpoint[] {
  const condition = `kind = 'manual' AND session IN (SELECT session FROM origins)
    AND problem IS NOT :problem AND id NOT IN (SELECT checkpoint FROM received_bases)`
  return select(db, condition, { problem }).reverse()
}
