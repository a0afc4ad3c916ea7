import type Database from 'better-sqlite3'
import type { Source } from '../agent.ts'
import { withSnapshot } from '../sqlite-file.ts'

/** A read transaction, on a database that has the tables of 1.x, those of 2.x or, after an upgrade, both. */
export interface Connection {
  db: Database.Database
  /** Also true of a layout that is neither's, so that reading it fails aloud. */
  hasV1: boolean
  hasV2: boolean
  /** Releases before the change log have only the session, message and part tables. */
  hasLog: boolean
}

/** Gives nothing when there is no database, or OpenCode has yet to create its tables. */
export function withDatabase<T>(path: string, read: (connection: Connection) => T): T | undefined {
  return withSnapshot(path, (db, has) => {
    const hasV2 = has('session_v2')
    return read({ db, hasV1: has('session') || !hasV2, hasV2, hasLog: has('event', 'event_sequence') })
  })
}

interface SourceRow {
  id: string
  parent: string | null
  updated: number
  stamp: string
}

/** What differs between the session tables of 1.x and 2.x. */
export interface SessionTable {
  /** SQL that selects a `SourceRow` from the table, which it calls `s`. */
  select(connection: Connection): string
  /** SQL for the ids of the sessions behind the latest writes. */
  latestIds(connection: Connection): string
  sideFolder(database: string): string
}

export interface SessionQueries {
  byId(connection: Connection, id: string): Source | undefined
  /** Session ids count down, so this pages from new to old. */
  after(connection: Connection, id: string, limit: number): Source[]
  latest(connection: Connection): Source[]
}

export function sessionQueries({ select, latestIds, sideFolder }: SessionTable): SessionQueries {
  const sources = (connection: Connection, clauses: string, ...values: unknown[]): Source[] =>
    connection.db
      .prepare<unknown[], SourceRow>(`${select(connection)} ${clauses}`)
      .all(...values)
      .map((row) => ({
        nativeId: row.id,
        path: connection.db.name,
        updatedAt: row.updated,
        stamp: row.stamp,
        sideFolder: sideFolder(connection.db.name),
        ...(row.parent && { parent: { nativeId: row.parent } }),
      }))
  return {
    byId: (connection, id) => sources(connection, 'WHERE s.id = ?', id)[0],
    after: (connection, id, limit) => sources(connection, 'WHERE s.id > ? ORDER BY s.id LIMIT ?', id, limit),
    latest: (connection) =>
      sources(connection, `WHERE s.id IN (${latestIds(connection)}) ORDER BY s.time_updated DESC`),
  }
}
