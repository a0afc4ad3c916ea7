import type { Agent, Source } from '../agents/agent.ts'
import type { Database } from './database.ts'

/** How far a session's source has been read. It is saved in the same transaction as what was read. */
export interface Progress {
  source: Source
  /** Everything up to `source.stamp` is saved. */
  caughtUp: boolean
  /** JSON, as is `readerState`. */
  cursor: string | null
  readerState: string | null
  readerVersion: number
  generation: number
  /** This generation reaches the session's head, so the agent's copy lacks nothing that was saved. */
  complete: boolean
}

type Row = Omit<Progress, 'source' | 'caughtUp' | 'complete'> & { source: string; caughtUp: number; complete: number }

export function progressOf(
  db: Database,
  agent: string,
  nativeId: string,
): (Progress & { savedAt: number }) | undefined {
  const row = db.get<Row & { savedAt: number }>(
    `SELECT source, caught_up AS caughtUp, cursor, reader_state AS readerState, reader_version AS readerVersion,
            generation, complete, saved_at AS savedAt
     FROM sources JOIN sessions ON sessions.id = sources.session
     WHERE agent = ? AND native_id = ?`,
    agent,
    nativeId,
  )
  return row && { ...row, source: JSON.parse(row.source), caughtUp: row.caughtUp === 1, complete: row.complete === 1 }
}

export function saveProgress(db: Database, session: string, progress: Progress): void {
  db.run(
    `INSERT OR REPLACE INTO sources
       (session, source, caught_up, cursor, reader_state, reader_version, generation, complete, saved_at)
     VALUES (:session, :source, :caughtUp, :cursor, :readerState, :readerVersion, :generation, :complete, :savedAt)`,
    {
      ...progress,
      session,
      source: JSON.stringify(progress.source),
      caughtUp: Number(progress.caughtUp),
      complete: Number(progress.complete),
      savedAt: Date.now(),
    },
  )
}

/** An agent's most recently active sources, as they were when last saved. */
export function recentSources(db: Database, agent: string, limit: number): Source[] {
  const rows = db.all<{ source: string }>(
    `SELECT source
     FROM sessions JOIN sources ON sources.session = sessions.id
     WHERE agent = ?
     ORDER BY updated_at DESC
     LIMIT ?`,
    agent,
    limit,
  )
  return rows.map(({ source }) => JSON.parse(source))
}

/** The sources, present or long deleted, that another version of an agent's reader was given. */
export function outdatedSources(db: Database, agent: string, readerVersion: number): Source[] {
  const rows = db.all<{ source: string }>(
    `SELECT source
     FROM sources JOIN sessions ON sessions.id = sources.session
     WHERE reader_version <> ? AND agent = ?`,
    readerVersion,
    agent,
  )
  return rows.map(({ source }) => JSON.parse(source))
}

export function countOutdated(db: Database, agents: readonly Pick<Agent, 'name' | 'readerVersion'>[]): number {
  const versions = JSON.stringify(Object.fromEntries(agents.map(({ name, readerVersion }) => [name, readerVersion])))
  const sql = `
    SELECT count(*) AS count
    FROM sources JOIN sessions ON sessions.id = sources.session
    WHERE reader_version <> ? ->> agent`
  return db.get<{ count: number }>(sql, versions)?.count ?? 0
}

/** Has every session derived again, since no reader has this version. */
export function outdateSources(db: Database): void {
  db.run('UPDATE sources SET reader_version = 0')
}
