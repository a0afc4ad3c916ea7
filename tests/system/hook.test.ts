import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { createServer as createHttpServer } from 'node:http'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import Database from 'better-sqlite3'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { locateHome } from '../../packages/core/src/home.ts'
import { plantFixture } from '../support/fixtures.ts'
import { PATIENT_HOOK, STALLED_HOOK } from '../support/hook-timing.ts'
import { eventually, HANDSHAKE, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

const PAYLOAD = '{"session_id": "s1", "hook_event_name": "Stop", "last_assistant_message": "Grüße 👋"}'
const QUIET = { code: 0, stdout: '', stderr: '' }

// Held until the end, since a daemon that a hook spawned may only reach the lock after its test is over.
const locks = []
afterAll(() => {
  for (const lock of locks) lock.close()
})

/** A home in which `server` poses as the daemon, and no real one can start and empty the spool. */
async function withStandIn(server) {
  const box = sandbox()
  const home = locateHome(box.env)
  put(home.token, 'secret\n')
  locks.push(new Database(home.lock).exec('BEGIN EXCLUSIVE'))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const holder = spawn('sleep', ['600'])
  put(home.daemonFile, JSON.stringify({ pid: holder.pid, url: `http://127.0.0.1:${server.address().port}` }))
  onTestFinished(() => {
    holder.kill()
    server.close()
  })
  return {
    box,
    home,
    hook: (input = PAYLOAD, env = PATIENT_HOOK) => box.run(['hook', 'claude-code'], { input, env }),
    spooled: () => (existsSync(home.spool) ? readdirSync(home.spool).sort() : []),
  }
}

const answering = (bytes) =>
  createServer((socket) => socket.on('error', () => {}).once('data', () => socket.end(bytes)))

test('the payload reaches the daemon as it is, with the token and the time', async () => {
  const requests = []
  const { hook, spooled } = await withStandIn(
    createHttpServer(async (request, response) => {
      requests.push({ url: request.url, headers: request.headers, body: await text(request) })
      response.writeHead(204).end()
    }),
  )
  const start = Date.now()
  expect(await hook()).toEqual(QUIET)
  expect(requests).toMatchObject([
    { url: '/hooks/claude-code', headers: { authorization: 'Bearer secret' }, body: PAYLOAD },
  ])
  expect(Number(requests[0].headers['x-handshake-time'])).toBeGreaterThanOrEqual(start - 10)
  expect(spooled()).toEqual([])
})

test("the event in the hook's command goes along, to the daemon and to the spool", async () => {
  const events = []
  const { box, home, spooled } = await withStandIn(
    createHttpServer((request, response) => {
      events.push(request.headers['x-handshake-event'])
      response.writeHead(503).end()
    }),
  )
  const env = { ...PATIENT_HOOK, HANDSHAKE_HOME: join(box.home, 'elsewhere') }
  expect(await box.run(['hook', 'claude-code', 'Stop', '--home', home.root], { input: PAYLOAD, env })).toEqual(QUIET)
  expect(events).toEqual(['Stop'])
  expect(spooled().map((name) => JSON.parse(readFileSync(join(home.spool, name), 'utf8')).event)).toEqual(['Stop'])
})

test("the daemon's answer is printed for the agent", async () => {
  const { hook } = await withStandIn(createHttpServer((_, response) => response.end('Grüße')))
  expect(await hook()).toEqual({ ...QUIET, stdout: 'Grüße' })
})

test('an answer that arrived while the hook was stalled still counts', async () => {
  const server = createHttpServer()
  const { box, hook, spooled } = await withStandIn(server)
  server.on('request', (_, response) =>
    response.writeHead(200, { 'content-length': 4 }).end('Late', () => put(join(box.home, 'answered'), '')),
  )
  expect([(await hook(PAYLOAD, STALLED_HOOK)).stdout, spooled()]).toEqual(['Late', []])
})

test.each([
  ['hangs', () => createServer((socket) => socket.on('error', () => {}))],
  [
    'hangs in mid-answer',
    () => createServer((socket) => socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\nhal')),
  ],
  ['resets the connection', () => createServer((socket) => socket.resetAndDestroy())],
  ['talks garbage', () => answering('\0\xffSSH-2.0\r\n\r\n')],
  ['fails', () => answering('HTTP/1.1 500 Oops\r\n\r\nbroken')],
  ['dies in mid-answer', () => answering('HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\nhal')],
  ['is some web server', () => answering('HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<html>')],
])('when the daemon %s, the event is spooled in silence', async (_, server) => {
  const { home, hook, spooled } = await withStandIn(server())
  expect(await hook(PAYLOAD, {})).toEqual(QUIET)
  const [name] = spooled()
  const event = JSON.parse(readFileSync(join(home.spool, name), 'utf8'))
  expect(event).toEqual({
    agent: 'claude-code',
    time: expect.any(Number),
    process: { pid: process.pid, started: expect.any(String) },
    payload: JSON.parse(PAYLOAD),
  })
  expect(name).toMatch(new RegExp(`^${event.time}-\\d+\\.json$`))
})

test('a full spool drops its oldest events', async () => {
  const { home, hook, spooled } = await withStandIn(answering(''))
  for (let index = 0; index < 250; index++) put(join(home.spool, `${1_000_000_000_000 + index}-1.json`), '{}')
  await hook()
  expect(spooled()).toHaveLength(200)
  expect(spooled()[0]).toBe('1000000000051-1.json')
})

test.each([
  ['empty', ''],
  ['not JSON', '{"cut'],
  ['huge', JSON.stringify({ prompt: 'x'.repeat(30_000_000) })],
])('a payload that is %s is dropped in silence', async (_, input) => {
  const { hook, spooled } = await withStandIn(answering(''))
  expect(await hook(input)).toEqual(QUIET)
  expect(spooled()).toEqual([])
})

test('a hook runs no git and opens no transcript', async () => {
  const { box, hook } = await withStandIn(answering('HTTP/1.1 204 No Content\r\n\r\n'))
  box.program('git', `#!/bin/sh\n: > "${box.home}/git-ran"\n`)
  // Opening a FIFO that nobody writes to never returns.
  const fifo = join(box.home, 'transcript.jsonl')
  execFileSync('/usr/bin/mkfifo', [fifo])
  const payload = { session_id: 's1', hook_event_name: 'UserPromptSubmit', cwd: box.project, transcript_path: fifo }
  expect(await hook(JSON.stringify(payload))).toEqual(QUIET)
  expect(existsSync(join(box.home, 'git-ran'))).toBe(false)
})

test('an agent that never closes stdin is not kept waiting', async () => {
  const { box, spooled } = await withStandIn(answering(''))
  const child = spawn(process.execPath, [HANDSHAKE, 'hook', 'codex'], { env: box.env })
  child.stdin.write(PAYLOAD)
  expect(await once(child, 'exit')).toEqual([0, null])
  expect(spooled()).toHaveLength(1)
})

test('a home that cannot be written is no error', async () => {
  const box = sandbox()
  const env = { HANDSHAKE_HOME: join(put(join(box.home, 'file'), ''), 'home') }
  expect(await box.run(['hook', 'codex'], { env, input: PAYLOAD })).toEqual(QUIET)
})

test('with no daemon, the hook starts one, which takes the spooled event', async () => {
  const box = sandbox()
  const home = locateHome(box.env)
  mkdirSync(home.root)
  put(home.daemonFile, '{"pid": ')
  const env = { HANDSHAKE_HOME: join(box.home, 'some other home') }
  expect(await box.run(['hook', 'claude-code', '--home', home.root], { env, input: PAYLOAD })).toEqual(QUIET)
  await eventually(() => expect(box.daemon()).toBeDefined())
  await eventually(() => expect(readdirSync(home.spool)).toEqual([]))
  expect(statSync(home.root).mode & 0o777).toBe(0o700)
  expect(existsSync(env.HANDSHAKE_HOME)).toBe(false)
})

test("an OpenCode subagent that waits for a reset puts its parent at the limit, and one that retries soon doesn't", async () => {
  const box = sandbox()
  const { nativeId } = plantFixture(box.home, 'opencode', 'subagent')
  await box.json(['sync'])
  const [subagent] = (await box.json(['show', nativeId])).subagents
  const parent = async () => (await box.json(['show', nativeId])).session
  async function retriesIn(wait: number) {
    const status = { type: 'retry', message: 'Too many requests', next: Date.now() + wait }
    await box.http('/hooks/opencode', { type: 'session.status', sessionID: subagent.nativeId, properties: { status } })
    await box.json(['sync'])
  }
  await retriesIn(2000)
  expect((await parent()).status).not.toBe('error')
  await retriesIn(7_200_000)
  expect(await parent()).toMatchObject({ statusReason: 'usage limit', resetsAt: expect.any(String) })
})
