import { createHash } from 'node:crypto'
import { copyFileSync, existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect } from 'vitest'
import { locateHome } from '../../packages/core/src/home.ts'
import { textOf } from '../../packages/daemon/src/model/message.ts'
import { checkpointsOf } from '../../packages/daemon/src/system/store/checkpoints.ts'
import { rawLines } from '../../packages/daemon/src/system/store/chunks.ts'
import { type Database, openDatabase } from '../../packages/daemon/src/system/store/database.ts'
import { toRow } from '../../packages/daemon/src/system/store/message-row.ts'
import { messagesOf } from '../../packages/daemon/src/system/store/messages.ts'
import { indexRows } from '../../packages/daemon/src/system/store/search-index.ts'
import { SELECT_SESSIONS } from '../../packages/daemon/src/system/store/sessions.ts'
import { readSnapshot } from '../../packages/daemon/src/system/store/snapshots.ts'
import { progressOf } from '../../packages/daemon/src/system/store/sources.ts'
import { unabridger } from '../../packages/daemon/src/system/store/whole-messages.ts'
import type { Sandbox } from './sandbox.ts'
import { scratchFolder } from './scratch.ts'

export type Stored = ReturnType<typeof inspectStore>

export const digest = (bytes: string | Buffer) => createHash('sha256').update(bytes).digest('hex')

/** Checks a sandbox's database and gives what it holds. It works on a copy, so that recovery is left to the daemon. */
export function inspectStore(box: Sandbox) {
  // A daemon that had mended its database would hide the very damage that is looked for here.
  expect(existsSync(locateHome(box.env).damaged)).toBe(false)
  const folder = scratchFolder()
  const copy = join(folder, 'copy.db')
  const version = copyDatabase(box, copy)
  const db = openDatabase(copy)
  try {
    expect(db.connection.pragma('integrity_check')).toEqual([{ integrity_check: 'ok' }])
    expect(db.connection.pragma('foreign_key_check')).toEqual([])
    const rows = db.all(`${SELECT_SESSIONS} ORDER BY agent, native_id`)
    const messages = rows.map(({ id }) => messagesOf(db, id, { all: true }).map(unabridger(db, id)))
    expectIndexOf(db, messages.flat())
    return { version, sessions: rows.map((row, index) => describeSession(db, row, messages[index])) }
  } finally {
    db.connection.close()
    rmSync(folder, { recursive: true })
  }
}

function copyDatabase(box: Sandbox, copy: string): number {
  const { database } = locateHome(box.env)
  if (box.daemon()) new Sqlite(database, { readonly: true }).exec(`VACUUM INTO '${copy}'`).close()
  else
    for (const part of ['', '-wal', '-journal'])
      if (existsSync(database + part)) copyFileSync(database + part, copy + part)
  const connection = new Sqlite(copy)
  const version = connection.pragma('user_version', { simple: true })
  connection.close()
  return version
}

/** The index must be the one that these messages give when they are indexed afresh. */
function expectIndexOf(db: Database, messages) {
  const fresh = openDatabase(':memory:')
  const own = messages.filter(({ carried }) => !carried).map((message) => [message.id, toRow(message)])
  fresh.transaction(() => indexRows(fresh, own))
  expect(wordsIndexed(db)).toEqual(wordsIndexed(fresh))
  fresh.connection.close()
}

function wordsIndexed(db: Database) {
  db.connection.exec('CREATE VIRTUAL TABLE temp.words USING fts5vocab (main, search_index, instance)')
  return db.tuples('SELECT doc, group_concat(term) FROM words GROUP BY doc')
}

/** Without the ids of messages, which depend on the order of saving. */
function describeSession(db: Database, session, messages) {
  const { id, agent, nativeId, title, cwd, status, messageCount, restoredFrom } = session
  const generation = progressOf(db, agent, nativeId)?.generation ?? 0
  const textAt = (head) => messages.filter((message) => message.id === head).map(textOf)[0]
  return {
    ...{ id, agent, nativeId, title, cwd, status, messageCount, restoredFrom },
    said: messages
      .filter(({ carried }) => !carried)
      .map(textOf)
      .filter(Boolean),
    messages: digest(JSON.stringify(messages.map(({ role, parts, live, time }) => [role, parts, live, time]))),
    records: digest(Buffer.concat([...rawLines(db, id, generation)])),
    checkpoints: checkpointsOf(db, id)
      .reverse()
      .map(({ kind, head, snapshot }) => ({
        kind,
        after: textAt(head),
        files: snapshot && readSnapshot(db, snapshot).changes.map(({ path }) => path),
      })),
  }
}
