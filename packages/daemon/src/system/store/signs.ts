import type { Role } from '../../model/message.ts'
import type { Session } from '../../model/session.ts'
import type { StallCause } from '../../model/stall.ts'
import type { Status } from '../../model/status.ts'
import type { Database } from './database.ts'
import { hasPart } from './messages.ts'

/** When the agent last gave a reply that was saved with its prompt. What a restore or an import brought is no proof. */
export function lastSavedReply(db: Database, agent: string, after: number): number {
  const time = db.value<number | null>(
    `SELECT max(time) FROM (
       SELECT (SELECT min(coalesce(time, updated_at), updated_at) FROM messages
               WHERE session = sessions.id AND role = 'assistant' AND carried = 0 ORDER BY id DESC LIMIT 1) AS time
       FROM sessions JOIN sources ON sources.session = sessions.id
       WHERE agent = ? AND updated_at > ?
         AND EXISTS (SELECT 1 FROM messages WHERE session = sessions.id AND role = 'user')
       ORDER BY updated_at DESC
       LIMIT 10
     )`,
    agent,
    after,
  )
  return Math.max(time ?? after, after)
}

export function agentsWithSigns(db: Database): string[] {
  return db.column('SELECT DISTINCT agent FROM signs')
}

export function dropSignsUpTo(db: Database, agent: string, time: number): void {
  db.run(`DELETE FROM signs WHERE agent = ? AND cause NOT IN ('hooks', 'share') AND time <= ?`, agent, time)
}

/** Sets or, without a time, clears a sign that concerns the agent as a whole. */
export function setSign(db: Database, agent: string, cause: StallCause, time: number | undefined): void {
  if (time === signTime(db, agent, cause)) return
  db.transaction(() => {
    db.run('DELETE FROM signs WHERE agent = ? AND cause = ?', agent, cause)
    if (time) db.run('INSERT INTO signs (agent, cause, count, time) VALUES (?, ?, 1, ?)', agent, cause, time)
  })
}

export function signTime(db: Database, agent: string, cause: StallCause): number | undefined {
  return db.value('SELECT time FROM signs WHERE agent = ? AND cause = ?', agent, cause)
}

export function noteTurn(db: Database, { agent, id }: Session, time: number): void {
  db.run(`INSERT INTO signs (agent, cause, session, count, time) VALUES (?, 'turns', ?, 1, ?)`, agent, id, time)
}

/** The turns that ended in this span and brought no message. The first hook after a message ends that message's turn. */
export function missingTurns(db: Database, agent: string, after: number, before: number): number {
  const missing = db.value<number | null>(
    `SELECT sum(missing) FROM (
       SELECT count(*) - (message_count > 0) AS missing
       FROM signs JOIN sessions ON sessions.id = signs.session
       WHERE signs.agent = ? AND cause = 'turns' AND time > ? AND time <= ? AND (time >= updated_at OR message_count = 0)
       GROUP BY session
     )`,
    agent,
    after,
    before,
  )
  return missing ?? 0
}

export function noteUnread(db: Database, { agent, id }: Session, kind: string, count: number, time: number): void {
  const sign = { agent, id, kind, count, time }
  const { changes } = db.run(
    `UPDATE signs SET count = count + :count, time = :time WHERE session = :id AND cause = 'records' AND kind = :kind`,
    sign,
  )
  if (changes > 0) return
  db.run(
    `INSERT INTO signs (agent, cause, session, kind, count, time) VALUES (:agent, 'records', :id, :kind, :count, :time)`,
    sign,
  )
}

export function clearUnread(db: Database, session: string): void {
  db.run(`DELETE FROM signs WHERE session = ? AND cause = 'records'`, session)
}

export function hasPrompt(db: Database, session: string): boolean {
  return db.get(`SELECT 1 FROM messages WHERE session = ? AND role = 'user'`, session) !== undefined
}

/** A session that has gone on with records that are not understood. */
export interface UnreadEnd {
  /** Those since its last reply. A kind that also came before that reply is bookkeeping, and is left out. */
  records: number
  status: Status
  lastRole: Role | null
  awaitsTool: boolean
  /** The prompts since its last reply. */
  unanswered: number
  /** Its replies, if it has no prompt at all. */
  unasked: number
  /** When a hook first ended a turn of it, if it has no message at all. */
  emptyTurnAt: number | null
}

export function unreadEnds(db: Database, agent: string, after: number): UnreadEnd[] {
  const ends = db.all<Omit<UnreadEnd, 'awaitsTool'> & Pick<Session, 'head'>>(
    `SELECT records, status, head.role AS lastRole, sessions.head,
            (SELECT count(*) FROM messages
             WHERE session = sessions.id AND role = 'user' AND id > coalesce(
               (SELECT max(id) FROM messages WHERE session = sessions.id AND role = 'assistant'), 0)
            ) AS unanswered,
            (SELECT iif(max(role = 'user'), 0, count(*) FILTER (WHERE role = 'assistant')) FROM messages
             WHERE session = sessions.id
            ) AS unasked,
            (SELECT min(time) FROM signs
             WHERE session = sessions.id AND cause = 'turns'
               AND NOT EXISTS (SELECT 1 FROM messages WHERE session = sessions.id)
            ) AS emptyTurnAt
     FROM (
       SELECT session, sum(signs.count) AS records
       FROM signs JOIN skipped USING (session, kind)
       WHERE agent = ? AND cause = 'records' AND signs.count >= skipped.count
       GROUP BY session
       HAVING max(time) > ?
     ) AS ends
     JOIN sessions ON sessions.id = ends.session
     LEFT JOIN messages AS head ON head.id = sessions.head
     WHERE parent_native_id IS NULL`,
    agent,
    after,
  )
  return ends.map(({ head, ...end }) => ({ ...end, awaitsTool: hasPart(db, head, 'tool_call') }))
}

/** The sessions that began on this machine after a time and went on past their first prompt, newest first. */
export function conversationsAfter(db: Database, agent: string, time: number, limit: number): string[] {
  return db.column(
    `SELECT native_id
     FROM sessions JOIN sources ON sources.session = sessions.id
     WHERE agent = :agent AND updated_at > :time AND started_at > :time AND parent_native_id IS NULL
       AND (SELECT count(*) FROM messages WHERE session = sessions.id AND role = 'user' AND carried = 0) > 1
     ORDER BY updated_at DESC
     LIMIT :limit`,
    { agent, time, limit },
  )
}

export interface UnknownShare {
  updatedAt: number
  messages: number
  /** A tool's result was understood, or is awaited. */
  hasTools: boolean
  /** Its records of unknown kinds that no session from before the given time has. */
  unknown: number
}

/** The agent's latest session, if it was in use after a time. Kinds in parentheses are Handshake's own words for damage. */
export function latestUnknownShare(db: Database, agent: string, after: number): UnknownShare | undefined {
  const latest = db.get<Omit<UnknownShare, 'hasTools'> & Pick<Session, 'head'> & { hasResults: number }>(
    `SELECT updated_at AS updatedAt, message_count AS messages, head,
            EXISTS (SELECT 1 FROM messages WHERE session = latest.id AND role = 'tool') AS hasResults,
            (SELECT total(count) FROM skipped AS own
             WHERE own.session = latest.id AND own.kind NOT LIKE '(%' AND NOT EXISTS (
               SELECT 1 FROM sessions AS earlier JOIN skipped ON skipped.session = earlier.id AND skipped.kind = own.kind
               WHERE earlier.agent = :agent AND earlier.updated_at <= :after)
            ) AS unknown
     FROM (
       SELECT id, head, updated_at, message_count FROM sessions JOIN sources ON sources.session = sessions.id
       WHERE agent = :agent AND updated_at > :after AND parent_native_id IS NULL AND message_count > 0
       ORDER BY updated_at DESC
       LIMIT 1
     ) AS latest`,
    { agent, after },
  )
  if (!latest) return undefined
  const { head, hasResults, ...share } = latest
  return { ...share, hasTools: hasResults === 1 || hasPart(db, head, 'tool_call') }
}
