import { statSync } from 'node:fs'
import { codeOf, HandshakeError, unlessMissing } from '@handshake/core/errors'
import Database from 'better-sqlite3'

/** The whole daemon waits this long for a lock. The agent's next write, or the sweep, brings another try. */
const BUSY_TIMEOUT_MS = 100
const ECHO_MS = 2000

/**
 * Runs `read` on one snapshot, and closes the database again so that its agent can always truncate the WAL. Gives
 * nothing when there is no database, or it holds no more than the list of the migrations that are to come.
 */
export function withSnapshot<T>(
  path: string,
  read: (db: Database.Database, hasTables: (...names: string[]) => boolean) => T,
): T | undefined {
  // Not existsSync, to which a database in a folder that is closed to us is missing too.
  if (!unlessMissing(() => statSync(path))) return undefined
  let db: Database.Database | undefined
  try {
    db = new Database(path, { readonly: true, fileMustExist: true, timeout: BUSY_TIMEOUT_MS })
    db.exec('BEGIN')
    const tables = db.prepare<[], string>(`SELECT name FROM sqlite_master WHERE type = 'table'`).pluck().all()
    if (tables.filter((name) => !name.startsWith('sqlite_')).length < 2) return undefined
    return read(db, (...names) => names.every((name) => tables.includes(name)))
  } catch (error) {
    throw error instanceof Database.SqliteError ? unreadable(path, error) : error
  } finally {
    db?.close()
  }
}

function unreadable(path: string, cause: Error): HandshakeError {
  const failure = (problem: string, remedy: string): HandshakeError =>
    new HandshakeError('AGENT_FAILED', `${path} ${problem}.`, remedy, { cause })
  if (codeOf(cause)?.startsWith('SQLITE_BUSY'))
    return failure('is locked by another program', 'Saving catches up once that program lets go of it.')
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
 * Even a read-only connection creates an empty WAL, and as root it sets the WAL's owner each time. Looking again at
 * those events would cause them again.
 */
function isEcho(wal: string): boolean {
  const stats = unlessMissing(() => statSync(wal))
  return stats !== undefined && (stats.size === 0 || stats.ctimeMs - stats.mtimeMs > ECHO_MS)
}
