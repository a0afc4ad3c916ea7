import { existsSync, statSync } from 'node:fs'
import { unlessMissing } from '@handshake/core/errors'
import Database from 'better-sqlite3'

const BUSY_TIMEOUT_MS = 2000
const ECHO_MS = 2000

/**
 * Runs `read` on one snapshot, and closes the database again so that its agent can always truncate the WAL. Gives
 * nothing when there is no database.
 */
export function withSnapshot<T>(
  path: string,
  read: (db: Database.Database, hasTables: (...names: string[]) => boolean) => T,
): T | undefined {
  if (!existsSync(path)) return undefined
  const db = new Database(path, { readonly: true, fileMustExist: true, timeout: BUSY_TIMEOUT_MS })
  try {
    db.exec('BEGIN')
    const tables = db.prepare<[], string>(`SELECT name FROM sqlite_master WHERE type = 'table'`).pluck().all()
    return read(db, (...names) => names.every((name) => tables.includes(name)))
  } finally {
    db.close()
  }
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
