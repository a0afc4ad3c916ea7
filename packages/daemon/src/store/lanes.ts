import type { Lane } from '../model/lane.ts'
import type { Session } from '../model/session.ts'
import type { Database } from './database.ts'
import { SELECT_SESSIONS } from './sessions.ts'

const SELECT_LANES = `
  SELECT session AS id, name, tool, mode, branch, worktree, created_at AS createdAt, ended_at AS endedAt
  FROM lanes`

/** The live lane of that name, or else the last one that had it. */
export function laneNamed(db: Database, name: string): Lane | undefined {
  return db.get(`${SELECT_LANES} WHERE name = ? ORDER BY ended_at IS NULL DESC, created_at DESC`, name)
}

export function liveLanes(db: Database): Lane[] {
  return db.all(`${SELECT_LANES} WHERE ended_at IS NULL ORDER BY created_at`)
}

/** The lane that a session runs in, or stands for. */
export function laneOf(db: Database, session: string): Lane | undefined {
  return db.get(
    `${SELECT_LANES} WHERE session IN (:session, (SELECT lane FROM lane_sessions WHERE session = :session))`,
    { session },
  )
}

/** The sessions of a lane that have messages, newest first, and then its own. */
export function sessionsOfLane(db: Database, { id }: Lane): Session[] {
  return db.all(
    `${SELECT_SESSIONS}
     WHERE id = :id OR (id IN (SELECT session FROM lane_sessions WHERE lane = :id) AND message_count > 0 AND parent_native_id IS NULL)
     ORDER BY id = :id, updated_at DESC`,
    { id },
  )
}
