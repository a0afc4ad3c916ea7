import { Identity } from '../../model/identity.ts'
import type { Database } from './database.ts'

/** A project's folder, as it was last seen. */
export interface KnownFolder {
  mark: string
  path: string
  seenAt: number
  /** Set once another folder stands for this one. What began before then is still this one's. */
  until: number | null
}

const SELECT = 'SELECT mark, path, seen_at AS seenAt, until FROM folders'

export function folderMarked(db: Database, mark: string): KnownFolder | undefined {
  return db.get(`${SELECT} WHERE mark = ?`, mark)
}

export function folderAt(db: Database, path: string): KnownFolder | undefined {
  return db.get(`${SELECT} WHERE path = ? AND until IS NULL`, path)
}

export function seeFolder(db: Database, mark: string, path: string): void {
  db.run(
    `INSERT INTO folders (mark, path, seen_at) VALUES (:mark, :path, :time)
     ON CONFLICT DO UPDATE SET path = :path, seen_at = :time, until = NULL`,
    { mark, path, time: Date.now() },
  )
}

export function supersedeFolder(db: Database, mark: string, until: number): void {
  db.run('UPDATE folders SET until = ? WHERE mark = ?', until, mark)
}

export function identifyFolder(db: Database, mark: string, { remotes, rootCommits }: Identity): void {
  db.run('UPDATE folders SET identity = ? WHERE mark = ?', JSON.stringify({ remotes, rootCommits }), mark)
}

export function identityAt(db: Database, path: string): Identity | undefined {
  const sql = 'SELECT identity FROM folders WHERE path = ? AND identity NOT NULL ORDER BY seen_at DESC'
  const text = db.value<string>(sql, path)
  return text === undefined ? undefined : Identity.parse(JSON.parse(text))
}

/** The projects that have a snapshot. */
export function snapshotProjects(db: Database): string[] {
  return db.column(
    `SELECT DISTINCT project FROM sessions
     WHERE project NOT NULL AND id IN (SELECT session FROM checkpoints WHERE snapshot NOT NULL)`,
  )
}

/** The last snapshot that was taken in a project on this machine before some time. */
export function lastSnapshotIn(
  db: Database,
  project: string,
  before: number,
): { snapshot: string; createdAt: number } | undefined {
  return db.get(
    `SELECT snapshot, created_at AS createdAt FROM checkpoints JOIN sessions ON sessions.id = session
     WHERE project = ? AND snapshot NOT NULL AND created_at < ? AND session NOT IN (SELECT session FROM origins)
     ORDER BY sequence DESC LIMIT 1`,
    project,
    before,
  )
}

export function firstSnapshotIn(db: Database, project: string): string | undefined {
  return db.value(
    `SELECT snapshot FROM checkpoints JOIN sessions ON sessions.id = session
     WHERE project = ? AND snapshot NOT NULL ORDER BY sequence LIMIT 1`,
    project,
  )
}

/** Deletes the paths that only forgotten sessions had a use for. */
export function deleteUnusedFolders(db: Database): void {
  db.run('DELETE FROM moves WHERE id NOT IN (SELECT move FROM session_moves)')
  db.run(
    `DELETE FROM note_places WHERE coalesce(found, name) NOT IN (
       SELECT project FROM topics UNION SELECT project FROM context_versions UNION SELECT project FROM context_ledger
     )`,
  )
  db.run(
    `DELETE FROM folders WHERE path NOT IN (
       SELECT project FROM sessions WHERE project NOT NULL
       UNION SELECT project FROM topics UNION SELECT project FROM context_versions UNION SELECT project FROM context_ledger
     )`,
  )
}

/** Whether a project has a session, or one that began before some time. */
export function hasSessionIn(db: Database, project: string, before = Number.MAX_SAFE_INTEGER): boolean {
  return db.get('SELECT 1 FROM sessions WHERE project = ? AND started_at < ?', project, before) !== undefined
}
