import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openDatabase } from '../../packages/daemon/src/system/store/database.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { overStdio } from '../support/mcp-client.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

const MARKER = 'zqxjkvmarker'

function start() {
  const box = sandbox()
  const root = join(box.home, '.handshake')
  return {
    ...box,
    root,
    configure: (text) => put(join(root, 'config.toml'), text),
    filesWithMarker: () =>
      readdirSync(root, { recursive: true, withFileTypes: true })
        .filter((file) => file.isFile() && readFileSync(join(file.parentPath, file.name)).includes(MARKER))
        .map(({ name }) => name),
    /** Compressed content hides from a search of the bytes. */
    rows() {
      const db = openDatabase(join(root, 'sessions.db'))
      const tables = ['sessions', 'chunks', 'checkpoints', 'snapshots', 'blobs', 'pieces']
      const used = tables.filter((table) => db.get(`SELECT 1 FROM ${table}`))
      db.connection.close()
      return used
    },
    subagent(parent, cwd, name) {
      const record = {
        type: 'user',
        uuid: name,
        isSidechain: true,
        sessionId: parent.id,
        cwd,
        message: { content: MARKER },
      }
      put(join(parent.path.replace('.jsonl', ''), 'subagents', `agent-${name}.jsonl`), `${JSON.stringify(record)}\n`)
    },
  }
}

test('a forgotten session leaves no byte in the home, and nothing brings it back', async () => {
  const t = start()
  const transcript = claudeTranscript(t.home, t.project)
  put(join(t.project, 'untracked'), MARKER)
  transcript.turn(`find ${MARKER}`, MARKER)
  t.subagent(transcript, t.project, 'a1')
  await t.json(['sync'])
  const [{ id }] = await (await t.http('/api/v1/sessions')).json()
  put(join(t.root, 'handoffs', `${id}-1.md`), MARKER)
  const otherBrief = put(join(t.root, 'handoffs', `${id}00-1.md`), 'another session')

  const unasked = await t.run(['forget', id])
  expect([unasked.code === 0, unasked.stderr]).toEqual([
    false,
    expect.stringContaining('1 subagent, 1 checkpoint, 1 saved brief'),
  ])
  expect(t.filesWithMarker()).toContain('sessions.db-wal')
  expect(t.rows()).toContain('blobs')

  const before = readFileSync(transcript.path)
  expect((await t.run(['forget', id, '--yes'])).stdout).toContain(`not touched: ${transcript.path}`)
  expect([t.filesWithMarker(), t.rows(), existsSync(otherBrief)]).toEqual([[], [], true])
  expect(readFileSync(transcript.path)).toEqual(before)

  transcript.turn(MARKER, MARKER)
  t.subagent(transcript, t.project, 'a2')
  await t.run(['hook', 'claude-code'], { input: transcript.hook('Stop') })
  const posted = { agent: 'claude-code', session: { id: transcript.id, title: MARKER } }
  expect((await t.http('/ingest', posted)).status).toBe(403)
  await t.json(['sync'])
  await t.run(['daemon', 'stop'])
  expect(await t.json(['sync'])).toEqual({ sessions: 0, failures: [] })
  expect([t.filesWithMarker(), t.rows()]).toEqual([[], []])
})

test('an excluded directory is never stored, through edits of the config, until its entry is removed', async () => {
  const t = start()
  await t.json(['sync'])
  symlinkSync(t.project, join(t.home, 'link'))
  t.configure('[capture]\nexclude = ["~/link/"]\n')

  const transcript = claudeTranscript(t.home, join(t.project, 'deep'))
  await t.run(['hook', 'claude-code'], { input: transcript.hook('SessionStart') })
  transcript.line({ type: 'queue-operation', operation: 'enqueue', content: MARKER })
  await t.json(['sync'])
  transcript.turn(MARKER, MARKER)
  t.subagent(transcript, '/elsewhere', 'a1')
  await t.run(['hook', 'claude-code'], { input: transcript.hook('Stop', { cwd: '/elsewhere' }) })
  const posted = { agent: 'tool', session: { id: 1, title: MARKER, working_dir: t.project } }
  expect((await t.http('/ingest', posted)).status).toBe(403)
  expect(await t.json(['sync'])).toEqual({ sessions: 0, failures: [] })

  t.configure('[capture]\nexclude = [\n')
  expect((await t.run(['list'])).stderr).toContain('config.toml is not valid')
  const second = claudeTranscript(t.home, t.project)
  second.turn(MARKER, MARKER)
  await t.run(['hook', 'claude-code'], { input: second.hook('Stop') })
  expect((await t.http('/ingest', posted)).status).toBe(403)

  t.configure('[capture]\nexclude = ["~/app"]\n')
  await t.json(['sync'])
  expect([t.filesWithMarker(), t.rows()]).toEqual([[], []])

  t.configure('[capture]\nexclude = ["~/ap"]\n')
  expect(await t.json(['sync'])).toEqual({ sessions: 2, failures: [] })
})

test('a new size limit holds for the next snapshot', async () => {
  const t = start()
  await t.json(['sync'])
  t.configure('[snapshots]\nmax_file_mb = 0.001\n')
  put(join(t.project, 'large'), 'x'.repeat(2000))
  claudeTranscript(t.home, t.project).turn('one', 'a')
  await t.json(['sync'])
  expect(t.rows()).toEqual(['sessions', 'chunks', 'checkpoints', 'snapshots'])
})

test.for(['was recognised', 'is in the transcript'])(
  "forget takes a session's notes when their caller %s",
  async (way) => {
    const t = start()
    const post = (route, body) => t.http(`/api/v1/${route}`, { cwd: t.project, ...body })
    await post('save-context', { last_summary: 'Before', open_todos: ['Theirs'] })
    await post('append-ledger', { summary: 'Their entry' })

    const transcript = claudeTranscript(t.home, t.project)
    transcript.prompt('save your notes')
    await t.json(['sync'])
    const saves = [
      ['session_save_handoff', 'save-context', { last_summary: ` ${MARKER}\r\nmore`, open_todos: ['Theirs', MARKER] }],
      ['session_save_ledger', 'append-ledger', { summary: 'Mine', decisions: [MARKER] }],
    ]
    const { call } = await overStdio(t, ['--agent', 'claude-code'])
    for (const [tool, route, input] of saves) {
      if (way === 'was recognised') await call(tool, input)
      else {
        transcript.tool(`mcp__handshake__${tool}`, input, 'Saved')
        await post(route, input)
      }
    }
    await t.json(['journal', transcript.id, '--append', MARKER])
    await post('save-context', { key_context: 'Afterwards' })
    await t.json(['context', 'checkout', '3'])

    expect(await t.json(['forget', transcript.id, '--yes'])).toMatchObject({ contextSaves: 1, ledgerEntries: 1 })
    expect(t.filesWithMarker()).toEqual([])
    expect(await t.json(['context'])).toMatchObject({
      version: 4,
      last_summary: 'Before',
      key_context: 'Afterwards',
      open_todos: ['Theirs'],
      ledger: [{ summary: 'Their entry' }],
    })
  },
)
