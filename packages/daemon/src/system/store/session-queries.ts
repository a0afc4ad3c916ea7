import type { Session } from '../../model/session.ts'
import type { Database } from './database.ts'
import { SPOKEN_TIMES } from './prompts.ts'
import { SELECT_SESSIONS } from './sessions.ts'

/** Subagents are shown under their parent, and a session that only a hook has announced is not shown yet. */
const LISTED = 'parent_native_id IS NULL AND message_count > 0'

export interface SessionFilter {
  ids?: readonly string[]
  agent?: string
  project?: string
  since?: number
  limit?: number
  offset?: number
}

/** Newest first. */
export function listSessions(db: Database, filter: SessionFilter): Session[] {
  const { ids, agent = null, project, since = 0, limit = -1, offset = 0 } = filter
  return db.all(
    `${SELECT_SESSIONS}
     WHERE ${LISTED} AND updated_at >= :since AND (:agent IS NULL OR agent = :agent)
           ${project === undefined ? '' : 'AND project = :project'}
           ${ids === undefined ? '' : 'AND id IN (SELECT value FROM json_each(:ids))'}
     ORDER BY updated_at DESC
     LIMIT :limit OFFSET :offset`,
    { ids: JSON.stringify(ids), agent, project, since, limit, offset },
  )
}

export function sessionsWithNativeId(db: Database, nativeId: string): Session[] {
  return db.all(`${SELECT_SESSIONS} WHERE native_id = ?`, nativeId)
}

export function sessionsWithPrefix(db: Database, column: 'id' | 'native_id', prefix: string): Session[] {
  return db.all(
    `${SELECT_SESSIONS}
     WHERE ${column} >= :prefix AND ${column} < :prefix || char(0x10FFFF) AND ${LISTED}
     ORDER BY updated_at DESC`,
    { prefix },
  )
}

/** Sessions' own titles and their checkpoints', newest first. Matched by the caller, because SQLite folds the case of ASCII letters only. */
export function sessionTitles(db: Database): { id: string; title: string }[] {
  return db.all(
    `SELECT id, title, updated_at FROM sessions WHERE ${LISTED} AND title IS NOT NULL
     UNION
     SELECT sessions.id, checkpoints.title, updated_at
     FROM checkpoints JOIN sessions ON sessions.id = checkpoints.session
     WHERE kind = 'manual' AND checkpoints.title IS NOT NULL
     ORDER BY updated_at DESC`,
  )
}

/** Sessions that claim to be alive but have shown no sign of it since the given time. */
export function silentSessions(db: Database, since: number): Session[] {
  return db.all(
    `${SELECT_SESSIONS}
     WHERE status <> 'stopped' AND status <> 'error' AND max(status_seen_at, updated_at) < ?`,
    since,
  )
}

export function countSessions(db: Database): number {
  return db.value(`SELECT count(*) FROM sessions WHERE ${LISTED}`) ?? 0
}

export function restoredCopiesOf(db: Database, { id }: Session): Session[] {
  return db.all(`${SELECT_SESSIONS} WHERE restored_from = ? ORDER BY started_at`, id)
}

/** The copies, and their origins. */
export function restoredSessionIds(db: Database): string[] {
  return db.tuples<string[]>('SELECT id, restored_from FROM sessions WHERE restored_from IS NOT NULL').flat()
}

/** Counts those that are neither. One that was spoken in after it was archived is no longer archived. */
export function countLoneSessions(
  db: Database,
): { agent: string; project: string | null; archived: 0 | 1; count: number }[] {
  const lastSpoken = `${SPOKEN_TIMES} AND session = sessions.id AND role IN ('assistant', 'user') ORDER BY id DESC LIMIT 1`
  return db.all(
    `SELECT agent, project, iif(archived_at IS NULL, 0, archived_at >= coalesce((${lastSpoken}), 0)) AS archived,
            count(*) AS count
     FROM sessions NOT INDEXED LEFT JOIN archives ON archives.session = sessions.id
     WHERE ${LISTED} AND restored_from IS NULL
       AND id NOT IN (SELECT restored_from FROM sessions WHERE restored_from IS NOT NULL)
     GROUP BY 1, 2, 3`,
  )
}

/** A restore that fails may leave its copy named, and empty. */
export function wasRestored(db: Database, id: string): boolean {
  return db.get(`SELECT 1 FROM sessions WHERE restored_from = ? AND ${LISTED}`, id) !== undefined
}

/** Those that have not stopped, apart from errors older than the given time. */
export function liveSessions(db: Database, errorsSince: number): Session[] {
  return db.all(
    `${SELECT_SESSIONS} INDEXED BY sessions_by_status
     WHERE status <> 'stopped' AND (status <> 'error' OR status_since >= ?) AND ${LISTED}`,
    errorsSince,
  )
}

export function countWaiting(db: Database): number {
  const waiting = `SELECT count(*) AS count FROM sessions WHERE status <> 'stopped' AND status = 'waiting'
    AND (${LISTED} OR id IN (SELECT lane FROM lane_starts))`
  return db.get<{ count: number }>(waiting)?.count ?? 0
}

/** The most recently active first. */
export function countsBy(db: Database, column: 'agent' | 'project'): { value: string; count: number }[] {
  return db.all(
    `SELECT ${column} AS value, count(*) AS count
     FROM sessions NOT INDEXED
     WHERE ${LISTED} AND ${column} IS NOT NULL
     GROUP BY ${column}
     ORDER BY max(updated_at) DESC`,
  )
}

/** Rises with each row that this connection writes, and whenever another one, such as a job's, has written. */
export function changeCount(db: Database): number {
  return db.value('SELECT total_changes() + data_version FROM pragma_data_version') ?? 0
}

/** The projects that sessions have worked in, or been placed in, on this machine. */
export function sessionProjects(db: Database): string[] {
  return db.column('SELECT DISTINCT project FROM sessions WHERE project IS NOT NULL')
}
