import type Database from 'better-sqlite3'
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
