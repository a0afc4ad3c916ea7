import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { locateHome } from '../../packages/core/src/home.ts'
import { migrations } from '../../packages/daemon/src/system/store/migrations/index.ts'
import { FIXTURES } from '../support/fixtures.ts'
import { inspectStore } from '../support/inspection.ts'
import { killRepeatedly, LONG_KILLS } from '../support/kills.ts'
import { sandbox } from '../support/sandbox.ts'
import { put, scratchFolder } from '../support/scratch.ts'
import { sliced } from '../support/slice.ts'

const QUOTA = sliced({ slice: { kills: 5, halfway: 2 }, full: { kills: LONG_KILLS.migration, halfway: 10 } })
const OLD_FORMAT = 3

const schemaOf = (db) => db.prepare('SELECT type, name, sql FROM sqlite_schema ORDER BY type, name').all()

/** The stored fixture without what later migrations added to it. */
function oldDatabase() {
  const kept = schemaOf(new Sqlite(':memory:').exec(migrations.slice(0, OLD_FORMAT).join(';'))).map(({ name }) => name)
  const path = put(join(scratchFolder(), 'old.db'), gunzipSync(readFileSync(join(FIXTURES, 'sessions-v11.db.gz'))))
  const db = new Sqlite(path).exec(`PRAGMA foreign_keys = OFF; PRAGMA user_version = ${OLD_FORMAT}`)
  for (const { type, name, sql } of schemaOf(db)) if (sql && !kept.includes(name)) db.exec(`DROP ${type} ${name}`)
  db.close()
  return readFileSync(path)
}

test(`an upgrade that is killed ${QUOTA.kills} times ends each time as an undisturbed one does`, async () => {
  const box = sandbox()
  const { root, database } = locateHome(box.env)
  const old = oldDatabase()

  let undisturbed = null
  await killRepeatedly(box, QUOTA, {
    async prepare(daemon) {
      await daemon.end()
      rmSync(root, { recursive: true, force: true })
      put(database, old)
    },
    job: (daemon) => daemon.sync(),
    isHalfway: ({ version }) => version > OLD_FORMAT && version < migrations.length,
    async verify(daemon) {
      await daemon.sync()
      const db = new Sqlite(database, { readonly: true })
      const stored = { ...inspectStore(box), schema: schemaOf(db) }
      db.close()
      undisturbed ??= stored
      expect(stored).toEqual(undisturbed)
    },
  })
  expect(undisturbed).toMatchObject({
    version: migrations.length,
    sessions: [{ said: expect.arrayContaining(['Fixed']) }],
  })
})
