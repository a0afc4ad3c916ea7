import { statSync } from 'node:fs'
import { codeOf, HandshakeError, unlessMissing } from '@handshake/core/errors'
import Database from 'better-sqlite3'
import { type Guest, openAsGuest } from './sqlite-guest.ts'

/** The whole daemon waits through these. After them the agent's next write, or the sweep, brings another try. */
const ATTEMPTS = 10
const PAUSE_MS = 10
/** What a guest meets while the agent opens, closes or holds its database. */
const IN_USE = /^SQLITE_(BUSY|READONLY_RECOVERY|READONLY_CANTINIT)/
const ECHO_MS = 2000

type Read<T> = (db: Database.Database, hasTables: (...names: string[]) => boolean) => T

/**
 * Runs `read` on one snapshot, and closes the database again so that its agent can always truncate the WAL. Gives
 * nothing when there is no database, or it holds no more than the list of the migrations that are to come.
 * `read` must have no effects: when the agent gets in its way, it is run again.
 */
export function withSnapshot<T>(path: string, read: Read<T>): T | undefined {
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    // Not existsSync, to which a database in a folder that is closed to us is missing too.
    if (!unlessMissing(() => statSync(path))) return undefined
    let guest: Guest | undefined
    try {
      guest = openAsGuest(path)
      const result = inTransaction(guest.db, read)
      if (!guest.wasDisturbed()) return result
    } catch (error) {
      if (!guest?.wasDisturbed() && !IN_USE.test(codeOf(error) ?? ''))
        throw error instanceof Database.SqliteError ? unreadable(path, error) : error
    } finally {
      guest?.db.close()
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS)
  }
  throw new HandshakeError(
    'AGENT_FAILED',
    `${path} is locked by another program.`,
    'Saving catches up once that program lets go of it.',
  )
}

function inTransaction<T>(db: Database.Database, read: Read<T>): T | undefined {
  db.exec('BEGIN')
  const tables = db.prepare<[], string>(`SELECT name FROM sqlite_master WHERE type = 'table'`).pluck().all()
  if (tables.filter((name) => !name.startsWith('sqlite_')).length < 2) return undefined
  return read(db, (...names) => names.every((name) => tables.includes(name)))
}

function unreadable(path: string, cause: Error): HandshakeError {
  const failure = (problem: string, remedy: string): HandshakeError =>
    new HandshakeError('AGENT_FAILED', `${path} ${problem}.`, remedy, { cause })
  if (/^no such (table|column)/.test(cause.message)) {
    return failure(
      `has a layout that this Handshake does not know (${cause.message})`,
      'Update Handshake. What was saved is safe, and the rest is saved then.',
    )
  }
  return failure(`cannot be read (${cause.message})`, 'Check that its agent can open it, then run `handshake sync`.')
}

/** Which of some databases was written to, going by a change at this path. */
export function changedDatabase(path: string, databases: readonly string[]): string | undefined {
  const database = path.replace(/-wal$/, '')
  return databases.includes(database) && (path === database || !isEcho(path)) ? database : undefined
}

/**
 * An empty WAL has no news. And as root, even a read-only connection sets the WAL's owner, so looking again at that
 * event would cause it again.
 */
function isEcho(wal: string): boolean {
  const stats = unlessMissing(() => statSync(wal))
  return stats !== undefined && (stats.size === 0 || stats.ctimeMs - stats.mtimeMs > ECHO_MS)
}
