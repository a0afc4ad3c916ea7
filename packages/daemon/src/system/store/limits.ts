import type { Session } from '../../model/session.ts'
import type { UsageWindow } from '../../model/status.ts'
import { plausibleTime } from '../../model/time.ts'
import type { Database } from './database.ts'
import { firstIdAt, hasPart } from './messages.ts'

export interface Hit {
  time: number
  resetsAt: number | null
}

export function noteHit(db: Database, { id, agent, statusSince, resetsAt }: Session): void {
  db.run(
    'INSERT OR REPLACE INTO limit_hits (session, agent, time, resets_at) VALUES (?, ?, ?, ?)',
    ...[id, agent, statusSince, resetsAt],
  )
}

export function forgetHit(db: Database, session: string): void {
  db.run('DELETE FROM limit_hits WHERE session = ?', session)
}

export function latestHit(db: Database, agent: string): Hit | undefined {
  return db.get('SELECT time, resets_at AS resetsAt FROM limit_hits WHERE agent = ? ORDER BY time DESC LIMIT 1', agent)
}

/**
 * Whether the agent's model has answered on this machine since a time. A command that the user ran is saved as a call
 * too, so a bare call counts only within a turn.
 */
export function hasRepliedSince(db: Database, agent: string, time: number): boolean {
  const candidates = db.tuples<[id: number, isWithinTurn: number]>(
    `SELECT messages.id, status IN ('running', 'waiting') AND time >= status_since
     FROM sessions INDEXED BY sessions_by_agent CROSS JOIN messages ON messages.session = sessions.id
     WHERE agent = :agent AND updated_at > :time AND sessions.id NOT IN (SELECT session FROM origins)
       AND messages.id >= :firstId AND role = 'assistant' AND time > :time AND NOT carried`,
    { agent, time, firstId: firstIdAt(time) },
  )
  return candidates.some(([id, isWithinTurn]) => isWithinTurn || hasPart(db, id, 'text', 'reasoning'))
}

/** Sessions are saved in any order, so a reading replaces only an older one. */
export function noteWindows(db: Database, agent: string, windows: readonly UsageWindow[], time: number): void {
  for (const { name, minutes, usedPercent, ...window } of windows) {
    const resetsAt = plausibleTime(window.resetsAt)
    if (!resetsAt) continue
    const { changes } = db.run(
      `INSERT INTO usage_windows (agent, name, used_permille, resets_at, time)
       VALUES (:agent, :name, round(min(max(:usedPercent, 0), 100) * 10), :resetsAt, :time)
       ON CONFLICT DO UPDATE SET used_permille = excluded.used_permille, resets_at = :resetsAt, time = :time
       WHERE time <= :time`,
      { agent, name, usedPercent, resetsAt, time: Math.min(time, Date.now()) },
    )
    if (changes > 0 && minutes) db.run('INSERT OR REPLACE INTO window_lengths VALUES (?, ?, ?)', agent, name, minutes)
  }
}

/** For readings without a time. An idle session repeats its old ones, but use within a window only rises. */
export function raiseWindows(db: Database, agent: string, windows: readonly UsageWindow[]): void {
  const now = Date.now()
  const isKnown = ({ name, resetsAt, usedPercent }: UsageWindow): unknown =>
    db.get(
      `SELECT 1 FROM usage_windows
       WHERE agent = :agent AND name = :name AND resets_at = :resetsAt AND used_permille >= round(:usedPercent * 10)`,
      { agent, name, resetsAt, usedPercent },
    )
  noteWindows(
    db,
    agent,
    windows.filter((window) => window.resetsAt > now && !isKnown(window)),
    now,
  )
}

interface OpenWindow extends Omit<UsageWindow, 'minutes'> {
  minutes: number | null
  /** Of its reading. */
  time: number
}

/** The windows that have not ended, the most used first. */
export function openWindows(db: Database, agent: string, now: number): OpenWindow[] {
  return db.all(
    `SELECT name, minutes, used_permille / 10.0 AS usedPercent, resets_at AS resetsAt, time
     FROM usage_windows LEFT JOIN window_lengths USING (agent, name)
     WHERE agent = ? AND resets_at > ?
     ORDER BY used_permille DESC, resets_at DESC`,
    agent,
    now,
  )
}
