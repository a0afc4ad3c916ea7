import { hashOf } from '../../model/hash.ts'
import type { Session, SessionName } from '../../model/session.ts'
import { USAGE_LIMIT } from '../../model/status.ts'
import type { Database } from './database.ts'

const ID_LENGTH = 8

export const SELECT_SESSIONS = `
  SELECT id, agent, native_id AS nativeId, parent_native_id AS parentNativeId, parent_call_id AS parentCallId,
         forked_from AS forkedFrom, restored_from AS restoredFrom, restored_head AS restoredHead,
         (SELECT coalesce(name, 'unknown') FROM imports LEFT JOIN session_machines USING (session) WHERE session = id) AS machine,
         title, title_source AS titleSource, cwd, project, branch, model,
         status, status_reason AS statusReason, status_since AS statusSince, status_seen_at AS statusSeenAt,
         iif(status_reason = '${USAGE_LIMIT}', (SELECT resets_at FROM limit_hits WHERE session = id), NULL) AS resetsAt,
         started_at AS startedAt, updated_at AS updatedAt, head, message_count AS messageCount
  FROM sessions`

export function sessionById(db: Database, id: string): Session | undefined {
  return db.get(`${SELECT_SESSIONS} WHERE id = ?`, id)
}

export function sessionByNativeId(db: Database, agent: string, nativeId: string): Session | undefined {
  return db.get(`${SELECT_SESSIONS} WHERE agent = ? AND native_id = ?`, agent, nativeId)
}

export function subagentsOf(db: Database, { agent, nativeId }: Session): Session[] {
  return db.all(`${SELECT_SESSIONS} WHERE agent = ? AND parent_native_id = ? ORDER BY started_at`, agent, nativeId)
}

/** The session with this native id, created empty if it is new. */
export function openSession(db: Database, agent: string, nativeId: string, time: number): Session {
  const known = sessionByNativeId(db, agent, nativeId)
  if (known) return known
  db.run(
    `INSERT INTO sessions (id, agent, native_id, status, status_since, status_seen_at, started_at, updated_at, message_count)
     VALUES (:id, :agent, :nativeId, 'stopped', :time, 0, :time, :time, 0)`,
    { id: freeId(db, agent, nativeId), agent, nativeId, time },
  )
  return openSession(db, agent, nativeId, time)
}

/** A session's id is the start of this, so that it is the same on every machine and after a new import. */
export function hashOfName({ agent, nativeId }: SessionName): string {
  return hashOf(`${agent}\0${nativeId}`)
}

/** The id that a session has, or would get if it were saved now. */
export function idFor(db: Database, { agent, nativeId }: SessionName): string {
  return sessionByNativeId(db, agent, nativeId)?.id ?? freeId(db, agent, nativeId)
}

function freeId(db: Database, agent: string, nativeId: string): string {
  const hash = hashOfName({ agent, nativeId })
  let length = ID_LENGTH
  while (sessionById(db, hash.slice(0, length))) length += 2
  return hash.slice(0, length)
}

export function updateSession(db: Database, session: Session): void {
  db.run(
    `UPDATE sessions
     SET parent_native_id = :parentNativeId, parent_call_id = :parentCallId, forked_from = :forkedFrom,
         restored_from = :restoredFrom, restored_head = :restoredHead, title = :title, title_source = :titleSource,
         cwd = :cwd, project = :project, branch = :branch, model = :model,
         status = :status, status_reason = :statusReason, status_since = :statusSince, status_seen_at = :statusSeenAt,
         started_at = :startedAt, updated_at = :updatedAt, head = :head, message_count = :messageCount
     WHERE id = :id`,
    session,
  )
}

/** Some agents never record a branch, and others only as a session starts, so a snapshot knows better. */
export function setBranch(db: Database, id: string, branch: string): void {
  db.run('UPDATE sessions SET branch = ? WHERE id = ?', branch, id)
}
