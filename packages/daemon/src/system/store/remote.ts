import { INGEST_FORMAT } from '../readers/ingest-reader.ts'
import type { Database } from './database.ts'

export interface Remote {
  url: string
  /** A random name for this home, and for its branch. */
  machine: string
  head: string | null
  contextMark: number | null
}

/** A session as it stands (`stamp`), and the JSON mark of its last export. */
export interface Pushed {
  session: string
  stamp: string
  mark: string
}

export type Unpushed = Omit<Pushed, 'mark'> & { mark: string | null }

export interface PushedNotes {
  contextMark: number
  sent: [key: string, digest: string][]
  /** The keys of those that no longer exist. */
  gone: string[]
}

export interface UnreadFile {
  revision: string
  name: string
}

export function savedRemote(db: Database): Remote | undefined {
  return db.get('SELECT url, machine, head, context_mark AS contextMark FROM remote')
}

/** Starts over with another remote, or with none. */
export function replaceRemote(db: Database, remote?: Pick<Remote, 'url' | 'machine'>): void {
  db.transaction(() => {
    for (const table of ['remote', 'remote_pushed', 'remote_notes', 'remote_pulled', 'remote_unread'])
      db.run(`DELETE FROM ${table}`)
    if (remote) db.run('INSERT INTO remote (url, machine) VALUES (:url, :machine)', remote)
  })
}

/** This machine's own sessions that changed since they were pushed, oldest first. */
export function unpushedSessions(db: Database): Unpushed[] {
  return db.all(
    `WITH own AS (
       SELECT id, started_at, json_array(
         updated_at, head, message_count, title,
         (SELECT max(id) FROM chunks WHERE session = sessions.id),
         (SELECT max(sequence) FROM checkpoints WHERE session = sessions.id),
         (SELECT count(*) FROM side_files WHERE session = sessions.id)
       ) AS stamp
       FROM sessions
       WHERE message_count > 0
         AND (id IN (SELECT session FROM sources)
           OR EXISTS (SELECT 1 FROM chunks WHERE session = sessions.id AND format = ?))
     )
     SELECT own.id AS session, own.stamp, pushed.mark
     FROM own LEFT JOIN remote_pushed AS pushed ON pushed.session = own.id
     WHERE pushed.stamp IS NOT own.stamp
     ORDER BY own.started_at`,
    INGEST_FORMAT,
  )
}

export function recordPush(db: Database, head: string, sessions: readonly Pushed[], notes?: PushedNotes): void {
  db.transaction(() => {
    db.run('UPDATE remote SET head = ?, context_mark = coalesce(?, context_mark)', head, notes?.contextMark ?? null)
    for (const note of notes?.sent ?? []) db.run('INSERT OR REPLACE INTO remote_notes VALUES (?, ?)', ...note)
    for (const key of notes?.gone ?? []) db.run('DELETE FROM remote_notes WHERE key = ?', key)
    // A session may have been forgotten meanwhile.
    for (const pushed of sessions) {
      db.run('INSERT OR REPLACE INTO remote_pushed SELECT id, :stamp, :mark FROM sessions WHERE id = :session', pushed)
    }
  })
}

export function pushedNotes(db: Database): Map<string, string> {
  return new Map(db.tuples<[string, string]>('SELECT key, digest FROM remote_notes'))
}

/** For a session that changed in nothing that travels. */
export function restamp(db: Database, { session, stamp }: Unpushed): void {
  db.run('UPDATE remote_pushed SET stamp = ? WHERE session = ?', stamp, session)
}

export function clearPushed(db: Database): void {
  db.transaction(() => {
    db.run('UPDATE remote SET head = NULL, context_mark = NULL')
    db.run('DELETE FROM remote_pushed')
    db.run('DELETE FROM remote_notes')
  })
}

export function pulledHead(db: Database, machine: string): string | undefined {
  return db.value('SELECT head FROM remote_pulled WHERE machine = ?', machine)
}

export function recordPull(db: Database, machine: string, head: string): void {
  db.run('INSERT OR REPLACE INTO remote_pulled VALUES (?, ?)', machine, head)
}

export function clearPulled(db: Database, machine: string): void {
  db.transaction(() => {
    db.run('DELETE FROM remote_pulled WHERE machine = ?', machine)
    db.run('DELETE FROM remote_unread WHERE machine = ?', machine)
  })
}

export function unreadFiles(db: Database, machine: string): UnreadFile[] {
  return db.all('SELECT revision, name FROM remote_unread WHERE machine = ? ORDER BY rowid', machine)
}

export function addUnread(db: Database, machine: string, { revision, name }: UnreadFile): void {
  db.run('INSERT OR IGNORE INTO remote_unread VALUES (?, ?, ?)', machine, revision, name)
}

export function removeUnread(db: Database, machine: string, { revision, name }: UnreadFile): void {
  db.run('DELETE FROM remote_unread WHERE machine = ? AND revision = ? AND name = ?', machine, revision, name)
}
