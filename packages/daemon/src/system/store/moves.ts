import { existsSync } from 'node:fs'
import { type ProjectMove, pathAfter, pathBefore } from '../../model/move.ts'
import type { Session } from '../../model/session.ts'
import { rolesOf } from './contexts.ts'
import type { Database } from './database.ts'

type SavedMove = ProjectMove & { id: number }

const within = (column: string): string => `substr(${column} || '/', 1, length(:was) + 1) = :was || '/'`
const moved = (column: string): string =>
  `iif(${within(column)}, :now || substr(${column}, length(:was) + 1), ${column})`

/** The paths that another machine's session recorded mean nothing here. */
const IS_LOCAL = 'id NOT IN (SELECT session FROM origins)'

/** "This project's old path is now that path", for its sessions, snapshots, lanes, topic handoffs and contexts. */
export function moveProject(db: Database, move: ProjectMove): void {
  if (move.was === move.now) return
  db.transaction(() => {
    const id = db.run('INSERT INTO moves (was, now, until) VALUES (:was, :now, :until)', move).lastInsertRowid
    const ofThen = 'session IN (SELECT id FROM sessions WHERE started_at < :until)'
    const statements = [
      `INSERT INTO session_moves SELECT id, :id FROM sessions WHERE ${within('cwd')} AND started_at < :until AND ${IS_LOCAL}`,
      `UPDATE sessions SET project = ${moved('project')}, cwd = iif(${IS_LOCAL}, ${moved('cwd')}, cwd)
       WHERE (${within('project')} OR ${within('cwd')}) AND started_at < :until`,
      `UPDATE origins SET found = ${moved('found')} WHERE ${within('found')} AND ${ofThen}`,
      `UPDATE lanes SET worktree = ${moved('worktree')} WHERE ${within('worktree')} AND ${ofThen}`,
      `UPDATE topics SET project = ${moved('project')}, root = ${moved('root')}
       WHERE (${within('project')} OR ${within('root')}) AND saved_at < :until`,
      `UPDATE context_ledger SET project = ${moved('project')} WHERE ${within('project')} AND saved_at < :until`,
      `UPDATE note_places SET found = ${moved('found')} WHERE ${within('found')}`,
      `UPDATE folders SET path = ${moved('path')} WHERE ${within('path')} AND seen_at < :until`,
    ]
    for (const sql of statements) db.run(sql, { ...move, id })
    moveContexts(db, move)
  })
}

/** Where both places have a context, its versions are numbered again in the order that they were saved. */
function moveContexts(db: Database, move: ProjectMove): void {
  const scopes = db.all<{ project: string; target: string; role: string }>(
    `SELECT DISTINCT project, ${moved('project')} AS target, role FROM context_versions
     WHERE ${within('project')} AND saved_at < :until`,
    move,
  )
  for (const scope of scopes) moveContext(db, scope, move.until)
}

function moveContext(db: Database, scope: { project: string; target: string; role: string }, until: number): void {
  const rows = db.all<{ row: number; project: string; version: number; base: number | null }>(
    `SELECT rowid AS row, project, version, base FROM context_versions
       WHERE role = :role AND (project = :target OR (project = :project AND saved_at < :until))
       ORDER BY max(saved_at) OVER (PARTITION BY project), project, version`,
    { ...scope, until },
  )
  const numberOf = (project: string, version: number | null): number | null =>
    rows.findIndex((each) => each.project === project && each.version === version) + 1 || null
  const renumber = 'UPDATE context_versions SET project = ?, version = ?, base = ? WHERE rowid = ?'
  // Through negative numbers, since a new number may still be another row's.
  for (const [index, { row, project, base }] of rows.entries())
    db.run(renumber, scope.target, -index - 1, numberOf(project, base), row)
  db.run('UPDATE context_versions SET version = -version WHERE project = ? AND version < 0', scope.target)
}

/** Gives one project's notes, and none of those below it, to another. */
export function moveNotes(db: Database, project: string, target: string): void {
  db.run('UPDATE topics SET project = :target, root = :target WHERE project = :project', { project, target })
  db.run('UPDATE context_ledger SET project = :target WHERE project = :project', { project, target })
  for (const role of rolesOf(db, project)) moveContext(db, { project, target, role }, Number.MAX_SAFE_INTEGER)
}

function movesSince(db: Database, time: number): SavedMove[] {
  return db.all('SELECT id, was, now, until FROM moves WHERE until > ? ORDER BY id', time)
}

function movesOf(db: Database, session: string): SavedMove[] {
  const sql = 'SELECT id, was, now, until FROM moves JOIN session_moves ON move = id WHERE session = ? ORDER BY id'
  return db.all(sql, session)
}

/** Where a path that was recorded on this machine at some time is now. */
export function pathNow(db: Database, path: string, recordedAt: number): string {
  return movesSince(db, recordedAt).reduce(pathAfter, path)
}

/** Where a directory that a session's transcript names is now. A session that is first read after a move joins it. */
export function followSession(db: Database, { id, cwd, startedAt }: Session, named: string): string {
  if (named === cwd) return named
  const own = movesOf(db, id)
  if (own.length > 0) return own.reduce(pathAfter, named)
  const moves = movesSince(db, startedAt)
  if (moves.length === 0 || existsSync(named)) return named
  return moves.reduce((path, move) => {
    const next = pathAfter(path, move)
    if (next !== path) db.run('INSERT INTO session_moves (session, move) VALUES (?, ?)', id, move.id)
    return next
  }, named)
}

/** The paths that a directory of a session has had, from the latest back to the one where the session began. */
export function formerPaths(db: Database, session: string, directory: string): string[] {
  const paths: string[] = []
  for (const move of movesOf(db, session).toReversed()) paths.push(pathBefore(paths.at(-1) ?? directory, move))
  return paths
}

/** Whether a session's directory is no longer the one under which its agent keeps it. */
export function hasMoved(db: Database, { id, cwd }: Session): boolean {
  return cwd !== null && (formerPaths(db, id, cwd).at(-1) ?? cwd) !== cwd
}
