import { readFileSync, renameSync, utimesSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, it } from 'vitest'
import { opencodeDatabase, text } from '../../../../../../tests/support/opencode-database.ts'
import { memoryStore } from '../../../../../../tests/support/saved.ts'
import { put, scratchFolder } from '../../../../../../tests/support/scratch.ts'
import { textOf } from '../../../model/message.ts'
import type { Source } from '../agent.ts'
import { opencode } from './index.ts'

const { list, at, find, folders } = opencode.transcripts
const ids = (sources: Iterable<Source>) => [...sources].map(({ nativeId }) => nativeId)

it('finds nothing, and creates nothing, where OpenCode never ran or has no tables yet', () => {
  const home = scratchFolder()
  expect(ids(list({ HOME: home }))).toEqual([])
  const path = put(join(home, '.local/share/opencode/opencode.db'), '')
  expect(ids(list({ HOME: home }))).toEqual([])
  expect(readFileSync(path)).toHaveLength(0)
})

it('honours XDG_DATA_HOME, OPENCODE_DB and release channels', () => {
  const { env, path, session, db } = opencodeDatabase({ name: 'opencode-dev.db' })
  session()
  db.close()
  expect(ids(list(env))).toEqual(['ses_1'])
  expect(ids(list({ HOME: scratchFolder(), XDG_DATA_HOME: dirname(dirname(path)) }))).toEqual(['ses_1'])
  const moved = { ...env, OPENCODE_DB: join(scratchFolder(), 'mine.sqlite') }
  renameSync(path, moved.OPENCODE_DB)
  expect(ids(at(moved, moved.OPENCODE_DB))).toEqual(['ses_1'])
  expect(folders(moved, [])).toContain(dirname(moved.OPENCODE_DB))
})

it.each([true, false])('lists every session, but gives few for a change (change log: %s)', (changeLog) => {
  const { env, path, session } = opencodeDatabase({ changeLog })
  const oldest = session('ses_oldest')
  for (let n = 0; n < 450; n++) session(`ses_${n}`)
  oldest.set('title', 'Renamed')
  expect(ids(list(env))).toHaveLength(451)
  const changed = ids(at(env, `${path}-wal`))
  expect(changed[0]).toBe('ses_oldest')
  expect(changed.length).toBeLessThan(25)
})

it('holds nothing open while a listing is paused', () => {
  const { env, db, session } = opencodeDatabase()
  session('ses_1')
  session('ses_2')
  list(env).next()
  expect(db.pragma('wal_checkpoint(TRUNCATE)')).toMatchObject([{ busy: 0 }])
})

it('ignores the file events that its own reading causes', () => {
  const { env, path, db, session } = opencodeDatabase()
  session()
  expect(at(env, `${path}-shm`)).toEqual([])
  utimesSync(`${path}-wal`, 1, 1)
  expect(at(env, `${path}-wal`)).toEqual([])
  db.close()
  expect(ids(at(env, path))).toEqual(['ses_1'])
})

it('reads the JSON files of releases before 1.2, and goes on once they are migrated', async () => {
  const home = scratchFolder()
  const env = { HOME: home }
  function file(name: string, value: object) {
    const path = put(join(home, '.local/share/opencode/storage', `${name}.json`), JSON.stringify(value))
    utimesSync(path, 1, 1)
    return path
  }
  const path = file('session/global/ses_1', { id: 'ses_1', title: 'Old', directory: '/app', time: { created: 1 } })
  file('message/ses_1/msg_b', { role: 'user', time: { created: 2 } })
  file('part/msg_b/prt_1', text('asked'))
  file('message/ses_1/msg_a', { role: 'assistant', time: { created: 3, completed: 4 }, finish: 'stop' })
  file('part/msg_a/prt_2', text('answered'))

  const store = memoryStore()
  const saved = await store.save(opencode, at(env, path)[0])
  expect(saved.session).toMatchObject({ title: 'Old', cwd: '/app', status: 'idle' })
  expect(saved.messages.map(textOf)).toEqual(['asked', 'answered'])
  expect(find(env, '../global/ses_1')).toBeUndefined()

  const database = opencodeDatabase({ home })
  const session = database.session('ses_1')
  database.db.exec(`INSERT INTO message VALUES ('msg_a', 'ses_1', 3, 4, '{}')`)
  session.turn('later')
  expect([...list(env)]).toMatchObject([{ path: database.path }])
  const { messages } = await store.save(opencode, find(env, 'ses_1'))
  expect(messages.map(textOf)).toEqual(['asked', 'answered', 'later', 're: later'])
})
