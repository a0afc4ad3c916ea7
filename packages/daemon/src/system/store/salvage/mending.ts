import type { Session } from '../../../model/session.ts'
import type { Database } from '../database.ts'
import { LACKS_PACK } from '../packs.ts'

/** The ids that rows name, of sessions whose own row is gone. */
export function unknownSessions(db: Database): string[] {
  return db.column(
    `SELECT session FROM chunks UNION SELECT session FROM messages UNION SELECT session FROM checkpoints
     EXCEPT SELECT id FROM sessions`,
  )
}

/** Their sessions then lack messages, like any whose rows were lost. */
export function deleteMessagesOfLostPacks(db: Database): void {
  db.run(`DELETE FROM messages WHERE ${LACKS_PACK}`)
}

export function addBareSession(db: Database, identity: Pick<Session, 'id' | 'agent' | 'nativeId'>): void {
  db.run(
    `INSERT OR IGNORE INTO sessions
       (id, agent, native_id, status, status_since, status_seen_at, started_at, updated_at, message_count)
     SELECT :id, :agent, :nativeId, 'stopped', last, 0, first, last, 0
     FROM (SELECT coalesce(min(time), :now) AS first, coalesce(max(time), :now) AS last FROM messages WHERE session = :id)`,
    { ...identity, now: Date.now() },
  )
}

export function sessionIds(db: Database): string[] {
  return db.column('SELECT id FROM sessions ORDER BY started_at')
}

/** As JSON. */
export function sourceOf(db: Database, session: string): string | undefined {
  return db.value('SELECT source FROM sources WHERE session = ?', session)
}

/** Whether a session's messages and entries agree with each other, and with its head and its count. */
export function hasWholeTree(db: Database, { id, head, messageCount }: Session): boolean {
  const whole = db.get(
    `WITH own AS (SELECT id, parent, live FROM messages WHERE session = :id),
          placed AS (SELECT message FROM entries WHERE session = :id AND message IS NOT NULL)
     SELECT 1
     WHERE (SELECT total(live) FROM own) = :messageCount
       AND (SELECT max(id) FROM own WHERE live) IS :head
       AND NOT EXISTS (SELECT id FROM own EXCEPT SELECT message FROM placed)
       AND NOT EXISTS (
         SELECT message FROM placed UNION SELECT parent FROM own WHERE parent IS NOT NULL EXCEPT SELECT id FROM own
       )`,
    { id, head, messageCount },
  )
  return whole !== undefined
}

export function countMessages(db: Database, session: string): number {
  return db.value('SELECT count(*) FROM messages WHERE session = ?', session) ?? 0
}

export function entryKeys(db: Database, session: string): string[] {
  return db.column('SELECT key FROM entries WHERE session = ?', session)
}

/** Leaves abridged for good the messages whose raw records are gone. Says whether there were any. */
export function detachLostChunks(db: Database, session: string): boolean {
  const { changes } = db.run(
    `UPDATE messages SET chunk = NULL, entry_key = NULL
     WHERE session = :session AND chunk IS NOT NULL AND chunk NOT IN (SELECT id FROM chunks WHERE session = :session)`,
    { session },
  )
  return changes > 0
}

/** Joins what is left of a session's messages over the gaps, and gives its head and count. */
export function closeGaps(db: Database, session: string): Pick<Session, 'head' | 'messageCount'> {
  db.run(
    `UPDATE messages AS orphan
     SET parent = (SELECT max(id) FROM messages WHERE session = :session AND id < orphan.id AND live)
     WHERE session = :session AND parent NOT IN (SELECT id FROM messages WHERE session = :session)`,
    { session },
  )
  db.run(
    `DELETE FROM entries
     WHERE session = :session AND message NOT IN (SELECT id FROM messages WHERE session = :session)`,
    { session },
  )
  const live = 'SELECT max(id) AS head, count(*) AS messageCount FROM messages WHERE session = ? AND live'
  return db.get(live, session) ?? { head: null, messageCount: 0 }
}

export function deleteRaw(db: Database, session: string): void {
  db.run('DELETE FROM chunks WHERE session = ?', session)
  db.run('DELETE FROM sources WHERE session = ?', session)
}

/** Raw records with a gap must never be put back as the agent's own file. No agent understands this cursor. */
export function distrustRaw(db: Database, session: string): void {
  db.run(`UPDATE sources SET complete = 0, caught_up = 0, cursor = '"lost"' WHERE session = ?`, session)
}

/** A source whose progress is lost is read again as generation 1, so what was read before moves out of its way. */
export function retireUntrackedChunks(db: Database): void {
  db.run(
    `UPDATE chunks SET generation = generation - (SELECT max(generation) FROM chunks)
     WHERE generation > 0 AND session NOT IN (SELECT session FROM sources)`,
  )
}

/** The sessions from another machine that no longer say so. */
export function importsWithoutOrigin(db: Database, exportFormat: string): { id: string; cwd: string | null }[] {
  return db.all(
    `SELECT id, cwd FROM sessions
     WHERE id IN (SELECT session FROM chunks WHERE format = ?)
       AND id NOT IN (SELECT session FROM origins UNION SELECT session FROM sources)`,
    exportFormat,
  )
}

/** A carried message is found where it was first said, as long as that session is there. */
export function unindexCarried(db: Database): void {
  db.run(
    `DELETE FROM search_index WHERE rowid IN (
       SELECT id FROM messages
       WHERE carried AND session IN (SELECT id FROM sessions WHERE restored_from IN (SELECT id FROM sessions))
     )`,
  )
}

export function countCheckpoints(db: Database): number {
  return db.value('SELECT count(*) FROM checkpoints') ?? 0
}
