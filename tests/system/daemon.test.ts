import { existsSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import { createServer, request } from 'node:http'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { describe, expect, onTestFinished, test } from 'vitest'
import { isAlive } from '../../packages/core/src/daemon-process.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { endProcess, eventually, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

const state = (box, name) => join(box.home, '.handshake', name)

describe('one daemon a home', () => {
  test('ten commands that start at once share one daemon', async () => {
    const box = sandbox()
    const answers = await Promise.all(Array.from({ length: 10 }, () => box.json(['daemon', 'start'])))
    expect(new Set(answers.map(({ pid }) => pid)).size).toBe(1)
    expect(readFileSync(state(box, 'logs/daemon.log'), 'utf8').match(/"started"/g)).toHaveLength(1)
    expect(statSync(state(box, '')).mode & 0o777).toBe(0o700)
  })

  test('status starts nothing, any other command does, and stop ends it', async () => {
    const box = sandbox()
    expect(await box.json(['daemon', 'status'])).toMatchObject({ running: false })
    await box.json(['list'])
    expect(await box.json(['daemon', 'status'])).toMatchObject({ running: true, pid: box.daemon().pid })
    expect(await box.run(['serve'])).toMatchObject({ code: 1, stderr: expect.stringContaining('already running') })
    await box.json(['daemon', 'stop'])
    expect(existsSync(state(box, 'daemon.json'))).toBe(false)
  })

  test('a newer CLI restarts an older daemon, and an older one leaves a newer alone', async () => {
    const box = sandbox()
    const relabel = (version) => writeFileSync(state(box, 'daemon.json'), JSON.stringify({ ...box.daemon(), version }))
    const { pid } = await box.json(['daemon', 'start'])
    relabel('10.0.0')
    expect((await box.json(['daemon', 'start'])).pid).toBe(pid)
    relabel('0.0.9')
    expect((await box.json(['daemon', 'start'])).pid).not.toBe(pid)
  })

  test("a stale daemon.json whose pid is now another program's is neither believed nor signalled", async () => {
    const box = sandbox()
    const { pid, url } = await box.json(['daemon', 'start'])
    await endProcess(pid)
    writeFileSync(state(box, 'daemon.json'), JSON.stringify({ pid: process.pid, url, version: '0.0.1' }))
    expect((await box.json(['daemon', 'start'])).pid).not.toBe(process.pid)
  })

  test.each(['', 'daemon.lock'])('a daemon leaves when .handshake/%s is deleted, and spares the next', async (name) => {
    const box = sandbox()
    const { pid } = await box.json(['daemon', 'start'])
    onTestFinished(() => endProcess(pid))
    for (const gone of ['daemon.json', name]) rmSync(state(box, gone), { recursive: true })
    const next = await box.json(['daemon', 'start'])
    await eventually(() => expect(isAlive(pid)).toBe(false))
    expect(await box.json(['daemon', 'status'])).toMatchObject({ running: true, pid: next.pid })
  })

  test('a port that is taken is passed over', async () => {
    const box = sandbox()
    const other = createServer()
    await new Promise((resolve) => other.listen(0, '127.0.0.1', resolve))
    onTestFinished(() => void other.close())
    const { port } = other.address()
    const { url } = await box.json(['daemon', 'start'], { env: { HANDSHAKE_ADDR: `127.0.0.1:${port}` } })
    expect(Number(new URL(url).port)).toBeGreaterThan(port)
    claudeTranscript(box.home, box.project).turn('ask', 'answer')
    expect(await box.json(['sync'])).toMatchObject({ sessions: 1 })
  })
})

describe('a daemon that cannot start says why', () => {
  test('an address beyond loopback', async () => {
    const result = await sandbox().run(['list'], { env: { HANDSHAKE_ADDR: '0.0.0.0:8765' } })
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('loopback') })
  })

  test('a mistyped key in config.toml', async () => {
    const box = sandbox()
    put(state(box, 'config.toml'), '[snapshots]\nmax_file_md = 3\n')
    expect((await box.run(['list'])).stderr).toMatch(/config\.toml.*max_file_md/)
  })

  test('a database from a newer version, which stays untouched', async () => {
    const box = sandbox()
    const path = put(state(box, 'sessions.db'), '')
    new Database(path).exec('PRAGMA user_version = 999').close()
    const before = readFileSync(path)
    expect(await box.run(['list'])).toMatchObject({ code: 1, stderr: expect.stringContaining('newer Handshake') })
    expect(readFileSync(path).equals(before)).toBe(true)
  })

  test('a newer database that is cut short, which is not set aside either', async () => {
    const box = sandbox()
    const path = put(state(box, 'sessions.db'), '')
    new Database(path).exec('PRAGMA user_version = 999; CREATE TABLE future (data)').close()
    truncateSync(path, 4096)
    const before = readFileSync(path)
    expect(await box.run(['list'])).toMatchObject({ code: 1, stderr: expect.stringContaining('newer Handshake') })
    expect(readFileSync(path).equals(before)).toBe(true)
  })

  test('a database that only its log shows to be newer, and both stay untouched', async () => {
    const box = sandbox()
    const newer = new Database(join(box.home, 'newer.db'))
    newer.exec('PRAGMA journal_mode = WAL; CREATE TABLE future (data); PRAGMA user_version = 999')
    const files = ['', '-wal'].map((suffix) =>
      put(state(box, `sessions.db${suffix}`), readFileSync(newer.name + suffix)),
    )
    newer.close()
    const contents = () => files.map((file) => readFileSync(file, 'hex'))
    const before = contents()
    expect(await box.run(['list'])).toMatchObject({ code: 1, stderr: expect.stringContaining('newer Handshake') })
    expect(contents()).toEqual(before)
  })
})

describe('HTTP', () => {
  test('every route but /health needs the token', async () => {
    const box = sandbox()
    const { url } = await box.json(['daemon', 'start'])
    expect((await fetch(`${url}/health`)).status).toBe(200)
    for (const path of ['/ingest', '/hooks/codex', '/api/v1/sync', '/no-such-route']) {
      expect((await fetch(url + path, { method: 'POST', headers: { authorization: 'Bearer wrong' } })).status).toBe(401)
    }
    expect((await box.http('/api/v1/sessions')).status).toBe(200)
  })

  test.each([{ host: 'evil.example' }, { origin: 'http://evil.example' }, { origin: 'null' }])(
    '%o is refused',
    async (headers) => {
      const box = sandbox()
      const { url } = await box.json(['daemon', 'start'])
      const authorization = `Bearer ${readFileSync(state(box, 'token'), 'utf8').trim()}`
      const answer = await new Promise((resolve) =>
        request(`${url}/api/v1/sessions`, { headers: { ...headers, authorization } }, resolve).end(),
      )
      expect(answer.statusCode).toBe(403)
    },
  )

  test('/ingest saves a session, and posting it again extends and revises it', async () => {
    const box = sandbox()
    const session = { id: 's1', title: 'From a tool', working_dir: box.project, model: 'm' }
    const first = { id: 'a', role: 'user', content: 'hello', created_at: 1_700_000_000 }
    const post = (messages) => box.http('/ingest', { agent: 'Aider', session, messages })
    await post([first, { id: 'b', role: 'assistant', content: 'hal', created_at: '2023-11-14T22:13:21Z' }])
    await post([
      first,
      { id: 'b', role: 'assistant', content: 'half no more' },
      { id: 'c', role: 'user', content: 'bye' },
    ])

    const shown = await box.json(['show', 'from a tool'])
    expect(shown.session).toMatchObject({
      agent: 'aider',
      model: 'm',
      cwd: box.project,
      startedAt: '2023-11-14T22:13:20.000Z',
    })
    expect(shown.messages.map(({ parts }) => parts[0].text)).toEqual(['hello', 'half no more', 'bye'])
    expect(await box.json(['list', '--agent', 'aider'])).toHaveLength(1)
  })

  test('/ingest takes a message back to an earlier text, and ignores impossible times', async () => {
    const box = sandbox()
    for (const [content, created_at] of [
      ['A', -62_135_596_800_000],
      ['B', 1.7e18],
      ['A', 0],
    ]) {
      await box.http('/ingest', {
        agent: 'aider',
        session: { id: 's' },
        messages: [{ id: 1, role: 'user', content, created_at }],
      })
    }
    expect((await box.json(['show', 's'])).messages).toMatchObject([{ parts: [{ text: 'A' }], createdAt: null }])
  })

  test('/ingest refuses a bad message by its place, and saves nothing', async () => {
    const box = sandbox()
    const messages = [
      { id: 'a', role: 'user', content: 'ok' },
      { id: 'b', role: 'robot', content: 'x' },
    ]
    const answer = await box.http('/ingest', { agent: 'aider', session: { id: 's' }, messages })
    expect([answer.status, (await answer.json()).error.message]).toEqual([
      400,
      expect.stringContaining('messages.1.role'),
    ])
    expect(await box.json(['list'])).toEqual([])
  })
})

test('the log holds no conversation text', async () => {
  const box = sandbox()
  const transcript = claudeTranscript(box.home, box.project)
  transcript.turn('xyzzy prompt', 'xyzzy reply')
  transcript.raw('{"xyzzy damaged\n')
  await box.json(['sync'])
  await box.run(['hook', 'claude-code'], { input: transcript.hook('Stop', { last_assistant_message: 'xyzzy' }) })
  await box.run(['show', 'xyzzy nothing'])
  await box.json(['daemon', 'stop'])
  const log = JSON.stringify(await box.json(['daemon', 'logs']))
  expect(log).toContain('stopped')
  expect(log).not.toContain('xyzzy')
})
