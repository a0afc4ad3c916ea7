import { HandshakeError } from '@handshake/core/errors'
import Sqlite from 'better-sqlite3'
import { type ContentsLock, createContentsLock } from './contents-lock.ts'
import { migrations } from './migrations/index.ts'

/** `sessions.db`. Parameters are positional, or one object of named ones. */
export interface Database {
  get<Row>(sql: string, ...parameters: unknown[]): Row | undefined
  all<Row>(sql: string, ...parameters: unknown[]): Row[]
  /** Like `all`, with each row as an array. */
  tuples<Row extends unknown[]>(sql: string, ...parameters: unknown[]): Row[]
  run(sql: string, ...parameters: unknown[]): Sqlite.RunResult
  transaction<T>(work: () => T): T
  contents: ContentsLock
  /** The connection itself, for pragmas and backups. */
  connection: Sqlite.Database
}

export function openDatabase(path: string): Database {
  const connection = new Sqlite(path)
  try {
    const version = checkedVersion(connection, path)
    // Both only take effect on a new file. Incremental vacuuming lets the file shrink when something is deleted.
    if (version === 0) connection.exec('PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL')
    // The log is folded in at 8 MB. A lower size limit would cut it and grow it again each time.
    connection.exec(`
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = NORMAL;
      PRAGMA foreign_keys = ON;
      PRAGMA cache_size = -8000;
      PRAGMA journal_size_limit = 10000000;
    `)
    migrate(connection, version)
  } catch (error) {
    connection.close()
    throw error
  }
  return withStatementCache(connection)
}

function checkedVersion(connection: Sqlite.Database, path: string): number {
  const version = Number(connection.pragma('user_version', { simple: true }))
  if (version <= migrations.length) return version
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

function withStatementCache(connection: Sqlite.Database): Database {
  const statements = new Map<string, Sqlite.Statement>()
  // The one place where a row's type is taken on trust: each query names the type of its own columns.
  const prepared = <Row>(sql: string): Sqlite.Statement<unknown[], Row> => {
    const statement = statements.get(sql) ?? connection.prepare(sql)
    statements.set(sql, statement)
    return statement as Sqlite.Statement<unknown[], Row>
  }
  return {
    get: <Row>(sql: string, ...parameters: unknown[]) => prepared<Row>(sql).get(...parameters),
    all: <Row>(sql: string, ...parameters: unknown[]) => prepared<Row>(sql).all(...parameters),
    tuples: <Row>(sql: string, ...parameters: unknown[]) =>
      prepared<Row>(sql)
        .raw()
        .all(...parameters),
    run: (sql, ...parameters) => prepared(sql).run(...parameters),
    transaction: (work) => connection.transaction(work)(),
    contents: createContentsLock(),
    connection,
  }
}
