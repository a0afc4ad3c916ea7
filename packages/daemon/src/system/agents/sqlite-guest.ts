// An ordinary connection, even a read-only one, can make an agent fail. The first to open a database locks everyone
// out while it rebuilds the WAL's index, and any reader keeps a new database from being switched to WAL mode. OpenCode
// waits for neither: it exits with "database is locked". So a guest takes no lock that another has to wait for.

import { realpathSync, statSync, writeFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { unlessMissing } from '@handshake/core/errors'
import Database from 'better-sqlite3'
import { openingOf } from './jsonl-file.ts'

const WAL_HEADER_BYTES = 32
const WAL_MAGIC = /^377f068[23]/

/** A read-only connection to another program's database. */
export interface Guest {
  db: Database.Database
  /** Whether the owner may have written under the reading so far, which makes its result or its error worthless. */
  wasDisturbed(): boolean
}

/** Must come before the process opens any database, since better-sqlite3 looks at this variable only as it loads. */
export function enableSqliteUris(): void {
  process.env.SQLITE_USE_URI = '1'
  new Database(':memory:').close()
  delete process.env.SQLITE_USE_URI
}

export function openAsGuest(path: string): Guest {
  // SQLite keeps its other files beside the target of a link.
  const file = realpathSync(path)
  const before = stampOf(file)

  if (holdsPages(`${file}-wal`)) {
    provideIndexFile(file)
    // This follows the owner's index of the WAL, or builds a private one while the owner is away.
    const db = open(path, 'readonly_shm')
    // From the first read on, a shared lock keeps the WAL in place. Until then, an owner that quits takes it away.
    return { db, wasDisturbed: () => !holdsPages(`${file}-wal`) }
  }
  // The file alone is the whole database, and is read with no lock at all. Outside WAL mode, a journal says that it
  // is half written.
  const isHalfWritten = Boolean(unlessMissing(() => statSync(`${file}-journal`))?.size)
  return { db: open(path, 'immutable'), wasDisturbed: () => isHalfWritten || stampOf(file) !== before }
}

function open(path: string, option: 'readonly_shm' | 'immutable'): Database.Database {
  const db = new Database(`${pathToFileURL(path)}?${option}=1`, { readonly: true, fileMustExist: true, timeout: 0 })
  // Its own name is the URI, and cannot be changed.
  return Object.create(db, { name: { value: path } })
}

/** Given a WAL with a bad header, or with nothing after it, a private index keeps SQLite trying for ten seconds. */
function holdsPages(wal: string): boolean {
  const start = openingOf(wal, WAL_HEADER_BYTES + 1)
  return start?.length === WAL_HEADER_BYTES + 1 && WAL_MAGIC.test(start.toString('hex'))
}

/** A backup may have left it out, and SQLite wants one even for a private index. */
function provideIndexFile(file: string): void {
  const index = `${file}-shm`
  if (!unlessMissing(() => statSync(index))) writeFileSync(index, '', { flag: 'a', mode: statSync(file).mode })
}

function stampOf(file: string): string {
  return [file, `${file}-wal`]
    .map((path) => unlessMissing(() => statSync(path, { bigint: true })))
    .map((stats) => stats && `${stats.ino}:${stats.size}:${stats.mtimeNs}`)
    .join()
}
