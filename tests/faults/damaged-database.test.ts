import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync, rmSync, statSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { locateHome } from '../../packages/core/src/home.ts'
import { PAGE_SIZE } from '../../packages/daemon/src/system/store/database.ts'
import { claudeTranscript, wordsOf } from '../support/claude-transcript.ts'
import { garble, noise, overwrite, pagesOf } from '../support/damage.ts'
import { overHttp } from '../support/mcp-client.ts'
import { endProcess, eventually, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { sliced } from '../support/slice.ts'

const DAEMON = fileURLToPath(new URL('../../dist/daemon.cjs', import.meta.url))

/** A home with one of everything that a damaged database could cost, and no daemon running. */
async function savedHistory({ bulk = 3 } = {}) {
  const box = sandbox()
  const home = locateHome(box.env)
  const [gone, kept, forgotten] = ['gone', 'kept', 'forgotten'].map((id) => {
    const transcript = claudeTranscript(box.home, box.project, { id: `${id}-session` })
    transcript.turn(`ask ${id}`, `answer ${id}`)
    return transcript
  })
  const output = noise('output', 20_000).toString('hex')
  gone.tool('Bash', { command: 'make' }, output)
  put(join(box.project, 'draft.txt'), 'unsaved work\n')
  await box.json(['sync'])
  await box.json(['checkpoint', gone.id, '--title', 'Halfway'])
  await (await overHttp(box)).call('session_save_handoff', { project: box.project, key_context: 'Use JWT' })
  await box.json(['forget', forgotten.id, '--yes'])
  const outputs = Array.from({ length: bulk }, (_, index) => noise(index, 20_000).toString('hex'))
  for (const each of outputs) kept.tool('Bash', { command: 'test' }, each)
  await box.json(['sync'])
  await box.json(['daemon', 'stop'])
  rmSync(gone.path)
  rmSync(join(box.project, 'draft.txt'))

  const words = async ({ id }) => wordsOf((await box.json(['show', id])).messages)
  const daemonFindings = async () => JSON.parse((await box.run(['doctor', '--json'])).stdout).daemon.findings

  /** Gives the folder of the old file. */
  async function expectRecovered() {
    kept.turn('ask again', 'answer again')
    await box.json(['sync'])
    expect((await box.json(['list'])).map(({ nativeId }) => nativeId).sort()).toEqual([gone.id, kept.id])
    expect(await words(gone)).toEqual(['ask gone', 'answer gone', output])
    expect(await words(kept)).toEqual(['ask kept', 'answer kept', ...outputs, 'ask again', 'answer again'])
    expect(await box.json(['search', 'answer gone'])).toHaveLength(1)
    expect(await box.json(['handoff', gone.id])).toMatchObject({ context: { key_context: 'Use JWT' } })
    await box.json(['rewind', 'Halfway', '--yes'])
    expect(readFileSync(join(box.project, 'draft.txt'), 'utf8')).toBe('unsaved work\n')

    const folders = readdirSync(home.damaged).map((name) => join(home.damaged, name))
    expect(await daemonFindings()).toEqual([
      {
        severity: 'warning',
        problem: expect.stringMatching(/found damaged .* Recovered: 2 sessions, \d+ checkpoints?, 1 project context/),
        remedy: expect.stringContaining(String(folders)),
      },
    ])
    return String(folders)
  }
  return { box, home, gone, kept, words, daemonFindings, expectRecovered }
}

const wreckHeader = (path) => overwrite(path, 0, noise('header', 100))

test.each([
  ['a wrecked header', wreckHeader],
  ['its end cut off', (path) => truncateSync(path, statSync(path).size - 100_000)],
])('a database with %s is set aside as it is, and recovered', async (_, damage) => {
  // The end of the file is then all of the session that still has its transcript.
  const { home, expectRecovered } = await savedHistory({ bulk: 60 })
  damage(home.database)
  const damaged = readFileSync(home.database)
  expect(readFileSync(join(await expectRecovered(), 'sessions.db')).equals(damaged)).toBe(true)
})

test('what was only in the log is recovered, and the log is set aside too', async () => {
  const { box, home, words } = await savedHistory()
  const { pid } = await box.json(['daemon', 'start'])
  const messages = [{ id: 1, role: 'user', content: 'only in the log' }]
  await box.http('/ingest', { agent: 'aider', session: { id: 'posted' }, messages })
  await endProcess(pid)
  wreckHeader(home.database)
  const log = readFileSync(`${home.database}-wal`)

  expect(await words({ id: 'posted' })).toEqual(['only in the log'])
  const folder = join(home.damaged, String(readdirSync(home.damaged)))
  expect(readFileSync(join(folder, 'sessions.db-wal')).equals(log)).toBe(true)
  expect(existsSync(join(folder, 'sessions.db-shm'))).toBe(true)
})

test('a database cut to nothing does not bring a forgotten session back', async () => {
  const { box, home, kept, daemonFindings } = await savedHistory()
  truncateSync(home.database)
  await box.json(['sync'])
  expect(await box.json(['list'])).toMatchObject([{ nativeId: kept.id }])
  expect(await daemonFindings()).toMatchObject([{ problem: expect.stringMatching(/0 sessions.*may be lost/) }])
})

test('garbage in the middle is not looked for at the start, and the daemon that meets it recovers and goes on', async () => {
  const { box, home, expectRecovered } = await savedHistory()
  garble(home.database, pagesOf(home.database, 'search_index_data', 'leaf'))
  const { pid } = await box.json(['daemon', 'start'])
  expect(await box.json(['list'])).toHaveLength(2)
  expect(existsSync(home.damaged)).toBe(false)

  expect(await box.run(['search', 'answer'])).toMatchObject({ code: 1, stderr: expect.stringContaining('is damaged') })
  await expectRecovered()
  expect(box.daemon().pid).toBe(pid)
})

test('damage that a save meets is recovered from with no command given', async () => {
  const { box, home, kept, expectRecovered } = await savedHistory()
  const pages = pagesOf(home.database, 'entries')
  await box.json(['daemon', 'start'])
  garble(home.database, pages)
  kept.chain({ type: 'system', subtype: 'turn_duration' })
  await eventually(() => expect(readdirSync(home.damaged)).toEqual([expect.stringMatching(/^\d/)]))
  await expectRecovered()
})

const READ_AT_START = sliced({
  slice: ['sessions', 'sessions_by_time', 'forgotten'],
  full: ['sessions', 'sessions_by_time', 'sessions_by_status', 'processes', 'sources', 'forgotten', 'messages'],
})

test.each(READ_AT_START)(
  'damage to %s, which a start reads, does not keep the daemon from recovering',
  async (name) => {
    const { box, home, expectRecovered } = await savedHistory()
    garble(home.database, pagesOf(home.database, name))
    await box.run(['daemon', 'start'])
    await eventually(() => expect(readdirSync(home.damaged)).toEqual([expect.stringMatching(/^\d/)]))
    await expectRecovered()
  },
)

test("garbage in a source's progress is recovered from with no command given", async () => {
  const { box, home, expectRecovered } = await savedHistory()
  new Sqlite(home.database).exec(`UPDATE sources SET source = '{' WHERE source LIKE '%kept-session%'`).close()
  await box.run(['daemon', 'start'])
  await eventually(() => expect(readdirSync(home.damaged)).toEqual([expect.stringMatching(/^\d/)]))
  await expectRecovered()
})

test('a database that is deleted does not bring a forgotten session back', async () => {
  const { box, home, kept } = await savedHistory()
  rmSync(home.database)
  await box.json(['sync'])
  expect(await box.json(['list'])).toMatchObject([{ nativeId: kept.id }])
})

test('garbage inside a value, which SQLite cannot see, is recovered from too', async () => {
  const { box, home, kept, expectRecovered } = await savedHistory()
  const [page] = pagesOf(home.database, 'chunks', 'overflow').slice(-3)
  // Its first four bytes lead to the next page.
  overwrite(home.database, (page - 1) * PAGE_SIZE + 4, noise('value', PAGE_SIZE - 4))
  expect(await box.run(['show', kept.id])).toMatchObject({ code: 1, stderr: expect.stringContaining('is damaged') })
  await expectRecovered()
})

test("garbage inside a message's own text is mended from its raw record", async () => {
  const { box, home, words } = await savedHistory()
  const content = 'long speech '.repeat(1500)
  await box.http('/ingest', { agent: 'aider', session: { id: 'posted' }, messages: [{ id: 1, role: 'user', content }] })
  await box.json(['daemon', 'stop'])
  garble(home.database, pagesOf(home.database, 'messages', 'overflow').slice(-1))
  expect(await box.run(['show', 'posted'])).toMatchObject({ code: 1 })
  expect(await words({ id: 'posted' })).toEqual([content])
})

test('a recovery that is killed again and again still ends whole, with one copy set aside', async () => {
  const { box, home, expectRecovered } = await savedHistory({ bulk: 300 })
  wreckHeader(home.database)
  const damaged = readFileSync(home.database)

  let interrupted = 0
  // Ever later, until one is left the time to finish.
  for (let wait = 0; wait < 60_000; wait = 1.3 * wait + 5) {
    const daemon = spawn(process.execPath, [DAEMON], { env: box.env, stdio: 'ignore' })
    const exited = once(daemon, 'exit')
    const draft = join(home.recovering, 'draft.db')
    const startedAt = Date.now()
    while (!box.daemon() && !(statSync(draft, { throwIfNoEntry: false })?.mtimeMs > startedAt)) await delay(2)
    await delay(wait)
    daemon.kill('SIGKILL')
    await exited
    if (!existsSync(home.recovering)) break
    interrupted++
  }
  expect(interrupted).toBeGreaterThan(2)
  expect(readFileSync(join(await expectRecovered(), 'sessions.db')).equals(damaged)).toBe(true)
})

test('forget names the copy that it cannot erase, and only --purge deletes that', async () => {
  const { box, home, gone, expectRecovered } = await savedHistory()
  wreckHeader(home.database)
  const folder = await expectRecovered()
  expect((await box.run(['forget', gone.id, '--yes'])).stdout).toContain(`until you delete ${folder}`)
  await box.json(['uninstall', '--yes'])
  expect(existsSync(join(folder, 'sessions.db'))).toBe(true)
  await box.json(['uninstall', '--yes', '--purge'])
  expect(existsSync(home.root)).toBe(false)
})
