// The rows that notes are read from, each table's newest first.
import type { LedgerEntry, State } from '../../model/context.ts'
import type { Topic } from '../../model/topic.ts'
import type { Database } from './database.ts'
import { topicsWhere } from './topics.ts'

/** The notes of a project and those of some sessions. With neither, all there are. */
export interface NoteScope {
  project?: string
  sessions?: readonly string[]
}

interface Written {
  name: string
  time: number
  session: string | null
  project: string | null
}

const OF_SESSIONS = `session IN (SELECT id FROM sessions WHERE project = :project UNION SELECT value FROM json_each(:sessions))`

function where({ project, sessions }: NoteScope, condition: string): [string, object] {
  if (project === undefined && sessions === undefined) return ['true', {}]
  return [condition, { project: project ?? null, sessions: JSON.stringify(sessions ?? []) }]
}

export function notedCheckpoints(
  db: Database,
  scope: NoteScope,
): (Written & { title: string | null; summary: string | null; decisions: string[] })[] {
  const [condition, parameters] = where(scope, OF_SESSIONS)
  return db
    .all<Written & { title: string | null; summary: string | null; decisions: string }>(
      `SELECT checkpoints.id AS name, created_at AS time, session, project,
              checkpoints.title, summary, coalesce(decisions, '[]') AS decisions
       FROM checkpoints JOIN sessions ON sessions.id = session
       WHERE kind = 'manual' AND ${condition}
       ORDER BY sequence DESC`,
      parameters,
    )
    .map((row) => ({ ...row, decisions: JSON.parse(row.decisions) }))
}

export function journalEntries(db: Database, scope: NoteScope): (Written & { text: string })[] {
  const [condition, parameters] = where(scope, OF_SESSIONS)
  return db.all(
    `SELECT source AS name, time, session, project, text
     FROM journal JOIN sessions ON sessions.id = session
     WHERE ${condition}
     ORDER BY journal.id DESC`,
    parameters,
  )
}

export function topicHandoffs(db: Database, scope: NoteScope): Topic[] {
  return topicsWhere(db, ...where(scope, `project = :project OR ${OF_SESSIONS}`))
}

export function contextStates(db: Database, scope: NoteScope): (Written & { state: State })[] {
  const [condition, parameters] = where(scope, 'project = :project')
  return db
    .all<Written & { state: string }>(
      `SELECT role AS name, saved_at AS time, NULL AS session, project, state
       FROM context_versions
       WHERE ${condition}
       ORDER BY project, role, version DESC`,
      parameters,
    )
    .map((row) => ({ ...row, state: JSON.parse(row.state) }))
}

export function ledgerEntries(db: Database, scope: NoteScope): (Written & { entry: LedgerEntry })[] {
  const [condition, parameters] = where(scope, 'project = :project')
  return db
    .all<Written & { entry: string }>(
      `SELECT role AS name, saved_at AS time, NULL AS session, project, entry
       FROM context_ledger
       WHERE ${condition}
       ORDER BY sequence DESC`,
      parameters,
    )
    .map((row) => ({ ...row, entry: JSON.parse(row.entry) }))
}
