import type { TmuxPlace } from '@handshake/core/tmux'
import type { Lane, LaneBase } from '../../model/lane.ts'
import type { Session } from '../../model/session.ts'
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

/** Ended ones too, oldest first. */
export function lanesWithBranches(db: Database): Lane[] {
  return db.all(`${SELECT_LANES} WHERE branch IS NOT NULL ORDER BY created_at`)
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

/** Its own, its subagents and those without messages too. */
export function everySessionOfLane(db: Database, id: string): Session[] {
  return db.all(`${SELECT_SESSIONS} WHERE id = :id OR id IN (SELECT session FROM lane_sessions WHERE lane = :id)`, {
    id,
  })
}

export function addLane(db: Database, lane: Lane): void {
  db.run(
    `INSERT INTO lanes (session, name, tool, mode, branch, worktree, created_at, ended_at)
     VALUES (:id, :name, :tool, :mode, :branch, :worktree, :createdAt, :endedAt)`,
    lane,
  )
}

export function setLaneBranch(db: Database, lane: string, branch: string): void {
  db.run('UPDATE lanes SET branch = ? WHERE session = ?', branch, lane)
}

export function setLaneBase(db: Database, lane: string, { start, target }: LaneBase): void {
  db.run('INSERT INTO lane_bases (lane, start, target) VALUES (?, ?, ?)', lane, start, target)
}

export function laneBaseOf(db: Database, lane: string): LaneBase | undefined {
  return db.get('SELECT start, target FROM lane_bases WHERE lane = ?', lane)
}

export function setLaneStart(db: Database, lane: string, start: string): void {
  db.run('INSERT INTO lane_starts (lane, start) VALUES (?, ?)', lane, start)
}

/** Of the lanes whose agents have been started. */
export function laneStarts(db: Database): { lane: string; start: string }[] {
  return db.all('SELECT lane, start FROM lane_starts JOIN lanes ON session = lane WHERE tmux_socket IS NOT NULL')
}

export function deleteLaneStart(db: Database, lane: string): void {
  db.run('DELETE FROM lane_starts WHERE lane = ?', lane)
}

export function addLaneSession(db: Database, lane: string, session: string): void {
  db.run('INSERT OR REPLACE INTO lane_sessions (session, lane) VALUES (?, ?)', session, lane)
}

export function setTmuxPlace(db: Database, id: string, { socket, session }: TmuxPlace): void {
  db.run('UPDATE lanes SET tmux_socket = ?, tmux_session = ? WHERE session = ?', socket, session, id)
}

export function tmuxPlaceOf(db: Database, id: string): TmuxPlace | undefined {
  return db.get(
    'SELECT tmux_socket AS socket, tmux_session AS session FROM lanes WHERE session = ? AND tmux_socket IS NOT NULL',
    id,
  )
}

export function endLane(db: Database, id: string, time: number): void {
  db.run('UPDATE lanes SET ended_at = ? WHERE session = ?', time, id)
}

/** Its own session takes its row, tags and journal with it. */
export function deleteLane(db: Database, id: string): void {
  db.run('DELETE FROM sessions WHERE id = ?', id)
}
