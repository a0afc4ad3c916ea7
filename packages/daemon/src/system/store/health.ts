import { oneLine } from '../../model/text.ts'
import type { Database } from './database.ts'
import { clearUnread } from './signs.ts'

const KIND_LENGTH = 60

/** The kinds under which records that are not JSON, or too large to keep, are counted. */
export const DAMAGED_KIND = '(damaged)'
export const OVERSIZED_KIND = '(oversized)'
export const TOO_DEEP_KIND = '(nested too deeply)'
/** Records that name a parent which was never written, and so follow the record before them. */
export const GAP_KIND = '(missing parent)'

/** A record's own word for its kind, made fit to keep. */
export function skippedKind(kind: string): string {
  return oneLine(kind, KIND_LENGTH)
}

export function countSkipped(db: Database, session: string, kind: string, count = 1): void {
  db.run(
    `INSERT INTO skipped (session, kind, count) VALUES (?, ?, ?)
     ON CONFLICT DO UPDATE SET count = count + excluded.count`,
    session,
    kind,
    count,
  )
}

export function clearSkipped(db: Database, session: string): void {
  db.run('DELETE FROM skipped WHERE session = ?', session)
  clearUnread(db, session)
}

export function noteHook(db: Database, agent: string, time: number): void {
  db.run('INSERT OR REPLACE INTO hooks_seen (agent, time) VALUES (?, ?)', agent, time)
}

export function lastHookTime(db: Database, agent: string): number | undefined {
  return db.value('SELECT time FROM hooks_seen WHERE agent = ?', agent)
}

export interface SavingRecord {
  sessions: number
  lastSavedAt: number | null
  lastHookAt: number | null
  skipped: { kind: string; count: number }[]
  /** The agent's latest session holds records, but none of them gave a message. */
  latestNotUnderstood: boolean
}

export function savingRecord(db: Database, agent: string): SavingRecord {
  const saved = db.get<Pick<SavingRecord, 'sessions' | 'lastSavedAt'>>(
    `SELECT count(*) FILTER (WHERE parent_native_id IS NULL) AS sessions, max(saved_at) AS lastSavedAt
     FROM sessions JOIN sources ON sources.session = sessions.id
     WHERE agent = ? AND message_count > 0`,
    agent,
  )
  const skipped = db.all<{ kind: string; count: number }>(
    `SELECT kind, sum(count) AS count
     FROM skipped JOIN sessions ON sessions.id = skipped.session
     WHERE agent = ?
     GROUP BY kind
     ORDER BY count DESC`,
    agent,
  )
  const notUnderstood = db.value<number>(
    `SELECT message_count = 0 AND EXISTS (SELECT 1 FROM skipped WHERE skipped.session = sessions.id)
     FROM sessions JOIN sources ON sources.session = sessions.id
     WHERE agent = ? AND parent_native_id IS NULL
     ORDER BY updated_at DESC`,
    agent,
  )
  return {
    latestNotUnderstood: notUnderstood === 1,
    sessions: saved?.sessions ?? 0,
    lastSavedAt: saved?.lastSavedAt ?? null,
    lastHookAt: lastHookTime(db, agent) ?? null,
    skipped,
  }
}
