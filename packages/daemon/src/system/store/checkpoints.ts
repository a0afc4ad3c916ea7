import { randomBytes } from 'node:crypto'
import type { Checkpoint, CheckpointKind } from '../../model/checkpoint.ts'
import type { Snapshot } from '../../model/snapshot.ts'
import type { Database } from './database.ts'
import { readSnapshot } from './snapshots.ts'

const ID_BYTES = 4

type Row = Omit<Checkpoint, 'decisions'> & { decisions: string | null }

const SELECT_CHECKPOINTS = `
  SELECT id, session, kind, head, created_at AS createdAt, snapshot, problem, title, summary, decisions
  FROM checkpoints`

const INSERT_CHECKPOINT = `
  INSERT INTO checkpoints (id, session, kind, head, created_at, snapshot, problem, title, summary, decisions)
  VALUES (:id, :session, :kind, :head, :createdAt, :snapshot, :problem, :title, :summary, :decisions)`

function toRow(checkpoint: Checkpoint): Row {
  return { ...checkpoint, decisions: checkpoint.decisions && JSON.stringify(checkpoint.decisions) }
}

function fromRow(row: Row): Checkpoint {
  return { ...row, decisions: row.decisions === null ? null : JSON.parse(row.decisions) }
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
  const row = db.get<Row>(`${SELECT_CHECKPOINTS} WHERE id = ?`, id)
  return row && fromRow(row)
}

export function checkpointAt(
  db: Database,
  sessionId: string,
  head: number | null,
  kind: CheckpointKind,
): Checkpoint | undefined {
  const row = db.get<Row>(`${SELECT_CHECKPOINTS} WHERE session = ? AND head IS ? AND kind = ?`, sessionId, head, kind)
  return row && fromRow(row)
}

/** Newest first. */
export function checkpointsOf(db: Database, sessionId: string, limit = -1): Checkpoint[] {
  return db
    .all<Row>(`${SELECT_CHECKPOINTS} WHERE session = ? ORDER BY sequence DESC LIMIT ?`, sessionId, limit)
    .map(fromRow)
}

/** An undo is passed over: it holds files that the conversation never saw. */
export function lastWithSnapshot(db: Database, sessionId: string): Checkpoint | undefined {
  const row = db.get<Row>(
    `${SELECT_CHECKPOINTS}
     WHERE session = ? AND snapshot IS NOT NULL AND kind <> 'undo'
     ORDER BY sequence DESC
     LIMIT 1`,
    sessionId,
  )
  return row && fromRow(row)
}

export function snapshotOf(db: Database, checkpoint: Checkpoint | undefined): Snapshot | undefined {
  return checkpoint?.snapshot ? readSnapshot(db, checkpoint.snapshot) : undefined
}

/** Those whose id starts with a text, or whose title it is. Newest first. */
export function checkpointsNamed(db: Database, text: string, limit: number): Checkpoint[] {
  return db
    .all<Row>(
      `${SELECT_CHECKPOINTS}
       WHERE substr(id, 1, length(:text)) = lower(:text) OR lower(title) = lower(:text)
       ORDER BY sequence DESC
       LIMIT :limit`,
      { text, limit },
    )
    .map(fromRow)
}
