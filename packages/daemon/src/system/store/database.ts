import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { codeOf, HandshakeError } from '@handshake/core/errors'
import Sqlite from 'better-sqlite3'
import { explained } from './faults.ts'
import { migrations } from './migrations/index.ts'
import { createWriteLock, type WriteLock } from './write-lock.ts'

export const PAGE_SIZE = 8192
/** How long a statement waits for SQLite's lock when another program may hold it, and when a job of ours does. */
export const WAIT_FOR_OTHERS = 5000
export const WAIT_FOR_JOB = 120_000

// The log is folded in at 8 MB. A lower size limit would cut it and grow it again each time.
const SETTINGS = `
  PRAGMA synchronous = NORMAL;
  PRAGMA foreign_keys = ON;
  PRAGMA cache_size = -8000;
  PRAGMA journal_size_limit = 10000000;`

/** `sessions.db`. Parameters are positional, or one object of named ones. */
export interface Database {
  get<Row>(sql: string, ...parameters: unknown[]): Row | undefined
  all<Row>(sql: string, ...parameters: unknown[]): Row[]
  /** Like `get` and `all`, for a query with one column. */
  value<Value>(sql: string, ...parameters: unknown[]): Value | undefined
  column<Value>(sql: string, ...parameters: unknown[]): Value[]
  /** Like `all`, with each row as an array. */
  tuples<Row extends unknown[]>(sql: string, ...parameters: unknown[]): Row[]
  run(sql: string, ...parameters: unknown[]): Sqlite.RunResult
  transaction<T>(work: () => T): T
  /** Reads that must agree with each other, whatever another thread writes meanwhile. */
  reading<T>(work: () => T): T
  lock: WriteLock
  /** The connection itself, for pragmas and backups. */
  connection: Sqlite.Database
}

/** `onDamage` is told whenever a statement finds the file damaged, whatever its caller makes of the error. */
export function openDatabase(path: string, onDamage?: () => void): Database {
  try {
    // Closing a connection that may write folds the log into the file, and a file that is refused must stay as it is.
    if (existsSync(`${path}-wal`) && existsSync(path)) inspect(path)
    return withStatementCache(connect(path), onDamage)
  } catch (error) {
    throw explained(error, path)
  }
}

/** A second connection, for a job's thread, to the database that the daemon has open. */
export function joinDatabase(path: string, onDamage: () => void): Database {
  const connection = new Sqlite(path, { fileMustExist: true, timeout: WAIT_FOR_JOB })
  try {
    return withStatementCache(connection.exec(SETTINGS), onDamage)
  } catch (error) {
    connection.close()
    throw explained(error, path)
  }
}

/** Runs work during which statements wait for SQLite's lock for another length of time. */
export async function waitingUpTo<T>(
  { connection }: Database,
  timeout: number,
  work: () => T | Promise<T>,
): Promise<T> {
  const usual = connection.pragma('busy_timeout', { simple: true })
  connection.pragma(`busy_timeout = ${timeout}`)
  try {
    return await work()
  } finally {
    if (connection.open) connection.pragma(`busy_timeout = ${usual}`)
  }
}

/** Writes the file anew. SQLite would keep its working copy, which holds every conversation, in the system's temporary folder. */
export function vacuum(db: Database): void {
  const { connection } = db
  // The setting is the whole process's, and other temporary files should not need room on a disk that is full.
  const useFolder = (path: string): unknown =>
    connection.exec(`PRAGMA temp_store_directory = '${path.replaceAll("'", "''")}'`)
  if (!connection.memory) useFolder(dirname(connection.name))
  try {
    db.run('VACUUM')
  } finally {
    useFolder('')
  }
}

function inspect(path: string): void {
  const connection = new Sqlite(path, { readonly: true })
  try {
    checkedVersion(connection, path)
  } finally {
    connection.close()
  }
}

function connect(path: string): Sqlite.Database {
  const connection = new Sqlite(path, { timeout: WAIT_FOR_OTHERS })
  try {
    const version = checkedVersion(connection, path)
    // Both only take effect on a new file. Incremental vacuuming lets the file shrink when something is deleted.
    if (version === 0) connection.exec(`PRAGMA page_size = ${PAGE_SIZE}; PRAGMA auto_vacuum = INCREMENTAL`)
    connection.exec(`PRAGMA journal_mode = WAL; ${SETTINGS}`)
    migrate(connection, version)
  } catch (error) {
    connection.close()
    throw error
  }
  return connection
}

function checkedVersion(connection: Sqlite.Database, path: string): number {
  const version = Number(connection.pragma('user_version', { simple: true }))
  refuseIfNewer(version, path)
  // Reads the schema, and no more of the file than that.
  connection.prepare('SELECT 1 FROM sqlite_schema')
  return version
}

export function refuseIfNewer(version: number, path: string): void {
  if (version <= migrations.length) return
  throw new HandshakeError(
    'DATABASE_TOO_NEW',
    `${path} was written by a newer Handshake (format ${version}; this one reads up to ${migrations.length}).`,
    'Upgrade Handshake. The file has not been changed.',
  )
}

function migrate(connection: Sqlite.Database, from: number): void {
  migrations.slice(from).forEach((sql, index) => {
    connection.transaction(() => connection.exec(`${sql}; PRAGMA user_version = ${from + index + 1}`))()
  })
}

function statementCache(prepare: (sql: string) => Sqlite.Statement) {
  const statements = new Map<string, Sqlite.Statement>()
  // The one place where a row's type is taken on trust: each query names the type of its own columns.
  return <Row>(sql: string): Sqlite.Statement<unknown[], Row> => {
    const statement = statements.get(sql) ?? prepare(sql)
    statements.set(sql, statement)
    return statement as Sqlite.Statement<unknown[], Row>
  }
}

function withStatementCache(connection: Sqlite.Database, onDamage?: () => void): Database {
  const prepared = statementCache((sql) => connection.prepare(sql))
  const plucked = statementCache((sql) => connection.prepare(sql).pluck())
  const raw = statementCache((sql) => connection.prepare(sql).raw())
  function guarded<T>(work: () => T): T {
    try {
      return work()
    } catch (error) {
      const failure = explained(error, connection.name)
      if (codeOf(failure) === 'DATABASE_DAMAGED') onDamage?.()
      throw failure
    }
  }
  return {
    get: <Row>(sql: string, ...parameters: unknown[]) => guarded(() => prepared<Row>(sql).get(...parameters)),
    all: <Row>(sql: string, ...parameters: unknown[]) => guarded(() => prepared<Row>(sql).all(...parameters)),
    value: <Value>(sql: string, ...parameters: unknown[]) => guarded(() => plucked<Value>(sql).get(...parameters)),
    column: <Value>(sql: string, ...parameters: unknown[]) => guarded(() => plucked<Value>(sql).all(...parameters)),
    tuples: <Row>(sql: string, ...parameters: unknown[]) => guarded(() => raw<Row>(sql).all(...parameters)),
    run: (sql, ...parameters) => guarded(() => prepared(sql).run(...parameters)),
    // One that began by reading could not wait for another thread's write: it would fail at once.
    transaction: (work) => guarded(connection.transaction(work).immediate),
    reading: (work) => guarded(connection.inTransaction ? work : connection.transaction(work).deferred),
    lock: createWriteLock(),
    connection,
  }
}
