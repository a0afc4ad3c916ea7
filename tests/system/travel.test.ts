import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript, wordsOf } from '../support/claude-transcript.ts'
import { FIXTURES } from '../support/fixtures.ts'
import { overHttp } from '../support/mcp-client.ts'
import { type Sandbox, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

const TOKEN = `ghp_${'a1B2c3'.repeat(6)}`
const DAY = 86_400_000

async function twoMachines() {
  const [laptop, box] = [sandbox(), sandbox()]
  const url = join(laptop.home, 'sessions.git')
  laptop.git('init', '-q', '--bare', url)
  laptop.git('commit', '--allow-empty', '-m', 'root')
  const upstream = join(laptop.home, 'app.git')
  laptop.git('clone', '-q', '--bare', '.', upstream)
  laptop.git('remote', 'add', 'origin', upstream)
  laptop.git('fetch', '-q')
  await laptop.json(['remote', 'set', url])
  await box.json(['remote', 'set', url, '--key', '-'], { input: (await laptop.run(['remote', 'key'])).stdout })
  function clone(machine = box) {
    const cwd = join(machine.home, 'elsewhere/shop')
    machine.git('clone', '-q', upstream, cwd)
    return { cwd }
  }
  return { laptop, box, clone }
}

const api = async (machine: Sandbox, route: string, body?: object) =>
  (await machine.http(`/api/v1/${route}`, body)).json()

function memoryFile(machine: Sandbox, project: string, topic: string, text: string) {
  const folder = join(machine.home, '.claude/projects', project.replace(/[^A-Za-z0-9]/g, '-'), 'memory/handoffs')
  return put(join(folder, `${topic}.md`), `---\ntopic: ${topic}\n---\n## Objective\n${text}\n`)
}

test('a push takes the tree as it is now, once, and for the latest work in it alone', async () => {
  const { laptop, box, clone } = await twoMachines()
  const earlier = claudeTranscript(laptop.home, laptop.project)
  earlier.turn('Earlier work', 'Done')
  const stale = join(laptop.home, 'stale')
  laptop.git('worktree', 'add', '-q', stale)
  const old = claudeTranscript(laptop.home, stale, { at: () => Date.now() - 60 * DAY })
  old.turn('Long ago', 'Done')
  const latest = claudeTranscript(laptop.home, laptop.project)
  latest.turn('Fix login', 'Fixed')
  await api(laptop, 'push', {})

  laptop.git('switch', '-qc', 'login')
  put(join(laptop.project, 'done.txt'), 'committed')
  laptop.git('add', '.')
  laptop.git('commit', '-m', 'Finish')
  put(join(laptop.project, 'draft.txt'), 'edited')
  put(join(stale, 'other.txt'), 'other work')
  expect(await api(laptop, 'push', {})).toMatchObject({ sessions: 1, warnings: [] })
  const log = await laptop.json(['log', latest.id])
  expect(log[0]).toMatchObject({ kind: 'push', branch: 'login' })
  expect(await api(laptop, 'push', {})).toMatchObject({ bytes: 0 })
  expect(await laptop.json(['log', latest.id])).toHaveLength(log.length)
  expect(await laptop.json(['log', old.id])).toEqual([])

  await api(box, 'pull', {})
  const here = clone()
  const tree = join(box.home, 'tree')
  box.program('codex')
  await box.json(['restore', latest.id, '--agent', 'codex', '--worktree', tree], here)
  expect(['done.txt', 'draft.txt'].map((name) => readFileSync(join(tree, name), 'utf8'))).toEqual([
    'committed',
    'edited',
  ])
  expect((await box.run(['list'])).stdout).toMatch(new RegExp(`FROM\\n[^]*${hostname().slice(0, 7)}`))
  expect((await api(box, 'sessions')).map(({ machine }) => machine)).toEqual([null, ...Array(3).fill(hostname())])

  put(join(laptop.project, 'later.txt'), 'later')
  const exporting = (id: string) => laptop.json(['export', id, '-o', join(laptop.home, 'file')])
  expect((await exporting(latest.id)).contents.files).toBe(2)
  expect((await exporting(earlier.id)).contents.files ?? 0).toBe(0)
})

const NOTES = ['Which issuer', 'Written by hand', 'The issuer is Auth0', 'Use JWT', 'Ledger says Redis']

async function withNotes() {
  const machines = await twoMachines()
  const { laptop } = machines
  const transcript = claudeTranscript(laptop.home, laptop.project)
  transcript.turn('Fix login', 'Half done')
  await api(laptop, 'push', {})
  const { call } = await overHttp(laptop)
  const { project } = laptop
  await call('checkpoint_session', { session_id: transcript.id, topic: 'auth', blockers: NOTES[0] })
  const written = memoryFile(laptop, project, 'billing', `${NOTES[1]} ${TOKEN}`)
  await call('append_journal', { session: transcript.id, entry: `${NOTES[2]} ${TOKEN}` })
  await call('session_save_handoff', { project, key_context: `${NOTES[3]} ${TOKEN}` })
  await call('session_save_ledger', { project, summary: NOTES[4] })
  await laptop.json(['rename', transcript.id, 'Login work'])
  await laptop.json(['pin', transcript.id])
  return { ...machines, id: transcript.id, written }
}

async function expectNotes(box: Sandbox, id: string, here: { cwd: string }) {
  expect(JSON.stringify(await box.json(['context', 'show'], here))).toContain(`${NOTES[3]} [REDACTED:github-token]`)
  const { notes } = await box.json(['handoff', id], here)
  for (const text of NOTES)
    expect(
      notes.filter((note) => note.text.startsWith(text)),
      text,
    ).toHaveLength(1)
  expect(await box.json(['journal', id])).toMatchObject([{ text: `${NOTES[2]} [REDACTED:github-token]` }])
  const topics = await box.json(['handoff-ls'])
  expect(topics.map(({ project }) => project)).toEqual([here.cwd, here.cwd])
  expect(JSON.stringify(topics)).not.toContain(TOKEN)
  expect(await box.json(['list', '--threads'])).toMatchObject([{ title: 'Login work', pinned: true }])
  expect(existsSync(join(box.home, '.claude'))).toBe(false)
}

test('every note travels in an export, once, and is found in a clone that is made later', async () => {
  const { laptop, box, clone, id } = await withNotes()
  const file = join(laptop.home, 'work.handshake')
  await laptop.json(['export', id, '-o', file])
  expect((await api(box, 'import-session', { file })).notes).toBe(7)
  const here = clone()
  await expectNotes(box, id, here)
  expect((await api(box, 'import-session', { file })).notes).toBe(0)
  await api(laptop, 'push', {})
  expect(await api(box, 'pull', {})).toMatchObject({ notes: 0, contexts: 0, failures: [] })
  expect((await api(laptop, 'import-session', { file })).notes).toBe(0)
})

test('every note travels in a push, and so does each later change, in both directions', async () => {
  const { laptop, box, clone, id, written } = await withNotes()
  expect(await api(laptop, 'push', {})).toMatchObject({ notes: 5, contexts: 2 })
  await api(box, 'pull', {})
  const here = clone()
  await expectNotes(box, id, here)
  expect(await api(box, 'push', {})).toMatchObject({ bytes: 0 })

  await laptop.json(['rename', id, 'Earlier name'])
  await box.json(['rename', id, 'Later name'])
  await box.json(['handoff-archive', 'auth'], here)
  await (await overHttp(box)).call('append_journal', { session: id, entry: 'Seen on the box' })
  await laptop.json(['unpin', id])
  rmSync(written)
  for (const step of ['push', 'pull']) for (const machine of [laptop, box]) await api(machine, step, {})
  for (const machine of [laptop, box]) {
    expect(await machine.json(['list', '--threads'])).toMatchObject([{ title: 'Later name', pinned: false }])
    expect([...new Set((await machine.json(['handoff-ls'])).map(({ status }) => status))]).toEqual(['archived'])
    expect(await machine.json(['journal', id])).toHaveLength(2)
  }

  await laptop.json(['archive', id])
  await api(laptop, 'push', { fresh: true })
  expect(await api(box, 'pull', {})).toMatchObject({ notes: 1, contexts: 0 })
  expect(await box.json(['list', '--archived'])).toHaveLength(1)
})

test('an undo stays in its thread', async () => {
  const { laptop, box } = await twoMachines()
  laptop.program('claude')
  const transcript = claudeTranscript(laptop.home, laptop.project)
  transcript.turn('One', 'Did one')
  await laptop.json(['checkpoint', transcript.id])
  transcript.turn('Two', 'Did two')
  await laptop.json(['undo', '--yes', '--no-launch'])
  await api(laptop, 'push', {})
  await api(box, 'pull', {})
  const paths = async (machine: Sandbox) => (await machine.json(['list', '--threads'])).map(({ path }) => path)
  expect(await paths(box)).toEqual(await paths(laptop))
  expect((await paths(box)).flat()).toHaveLength(2)
})

test('nothing of what is excluded by now is pushed, by any way', async () => {
  const { laptop, box } = await twoMachines()
  laptop.program('claude')
  const client = join(laptop.home, 'client')
  execFileSync('git', ['init', '-q', client], { env: laptop.env })
  const secret = claudeTranscript(laptop.home, client)
  secret.turn('zeppelin plans', 'zeppelin drawn')
  await laptop.json(['rename', secret.id, 'zeppelin name'])
  const { call } = await overHttp(laptop)
  await call('append_journal', { session: secret.id, entry: 'zeppelin log' })
  await call('session_save_handoff', { project: client, key_context: 'zeppelin context' })
  memoryFile(laptop, client, 'airship', 'zeppelin by hand')
  memoryFile(laptop, join(client, 'never-saved'), 'blimp', 'zeppelin of an unknown project')
  await laptop.json(['handoff-ls'])
  const { nativeId } = await laptop.json(['restore', secret.id, '--agent', 'claude', '--dir', laptop.project])
  const copy = claudeTranscript(laptop.home, laptop.project, { id: nativeId })
  const parentUuid = JSON.parse(
    readFileSync(copy.path, 'utf8')
      .match(/.*"uuid".*/g)
      .at(-1),
  ).uuid
  copy.prompt('Open work', { parentUuid })
  copy.reply('Open answer')
  put(join(laptop.project, 'vendor/zeppelin.txt'), 'private')
  await api(laptop, 'push', {})

  put(join(laptop.home, '.handshake/config.toml'), '[capture]\nexclude = ["~/client", "~/app/vendor"]')
  expect(await api(laptop, 'push', { fresh: true })).toMatchObject({ sessions: 1, notes: 0, contexts: 0 })
  const [id] = (await api(box, 'pull', {})).sessions
  const shown = await box.json(['show', id])
  expect(wordsOf(shown.messages)).toEqual(['Open work', 'Open answer'])
  expect(JSON.stringify([shown, await box.json(['handoff', id])])).not.toContain('zeppelin')
})

test('a remote and an export that 888c0fd made open whole, and the context finds its clone', async () => {
  const box = sandbox()
  const url = join(box.home, 'sessions.git')
  box.git('clone', '-q', '--mirror', join(FIXTURES, 'remote-888c0fd.bundle'), url)
  await box.json(['remote', 'set', url, '--key', '-'], {
    input: readFileSync(join(FIXTURES, 'remote-888c0fd.key'), 'utf8'),
  })
  const imported = await api(box, 'import-session', { file: join(FIXTURES, 'export-888c0fd.handshake') })
  expect(imported).toMatchObject({ added: { messages: 2 }, unreadable: 0, session: { machine: 'unknown' } })
  expect(await api(box, 'pull', {})).toMatchObject({ sessions: [imported.session.id], contexts: 1, failures: [] })
  box.git('remote', 'add', 'origin', 'https://example.com/me/app.git')
  expect(JSON.stringify(await box.json(['context', 'show']))).toContain('Use JWT')
})
