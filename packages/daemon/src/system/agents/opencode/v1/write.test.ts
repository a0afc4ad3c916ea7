import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { opencodeDatabase } from '../../../../../../../tests/support/opencode-database.ts'
import { put } from '../../../../../../../tests/support/scratch.ts'
import type { AnsweredCall, History } from '../../../../model/history.ts'
import { type Action, type Image, partsOf } from '../../../../model/message.ts'
import type { Host, RawCopy, Source } from '../../agent.ts'
import { opencode } from '../index.ts'
import { pull } from '../pull.ts'
import { reader } from '../read.ts'
import type { SessionFile } from '../session-file.ts'

const { writer } = opencode
const { find } = opencode.transcripts

const image: Image = { type: 'image', mediaType: 'image/png', data: 'AAAA' }
const patch = '*** Begin Patch\n*** Update File: b.ts\n*** Move to: c.ts\n@@\n same\n-old\n+new\n*** End Patch'
const actions: Action[] = [
  { kind: 'shell', command: 'npm test' },
  { kind: 'read', path: 'a.png' },
  { kind: 'write', path: 'a.ts', content: 'one\n' },
  { kind: 'edit', path: 'a.ts', before: 'one', after: 'two' },
  { kind: 'patch', paths: ['b.ts', 'c.ts'], patch },
  { kind: 'todos', items: [{ text: 'Ship', status: 'in_progress' }] },
  { kind: 'todo', id: '1', status: 'completed' },
  { kind: 'plan', text: 'First this' },
  { kind: 'subagent', task: 'Look around' },
]

function history(outcome: Partial<AnsweredCall> = {}): History {
  const call = { name: 'Foreign', input: {}, output: 'out', isError: false, images: [], ...outcome }
  return [
    { role: 'user', parts: [{ type: 'text', text: 'Fix it' }, image] },
    { role: 'assistant', calls: actions.map((action, n) => ({ ...call, id: `call_${n}`, action })) },
    { role: 'assistant', text: 'Done', calls: [] },
  ]
}

/** A stand-in for the program, which records what it was asked. */
function machine({ config = { model: 'acme/team/large' } as object, models = '', failing = false } = {}) {
  const database = opencodeDatabase()
  const seen = { commands: [] as string[][], imports: [] as SessionFile[], warnings: [] as string[], file: '' }
  const host: Host = {
    env: database.env,
    cwd: '/home/dev/app',
    executable: 'opencode',
    version: async () => '1.19.5',
    warn: (message) => seen.warnings.push(message),
    async run(args) {
      seen.commands.push(args)
      if (args[0] !== 'import') return args[0] === 'debug' ? JSON.stringify(config) : models
      seen.file = args.at(-1) ?? ''
      expect(statSync(dirname(seen.file)).mode & 0o077).toBe(0)
      const session: SessionFile = JSON.parse(readFileSync(seen.file, 'utf8'))
      seen.imports.push(session)
      database.session(session.info.id)
      if (failing) throw new Error('schema error')
      return `Imported session: ${session.info.id}\n`
    },
  }
  async function write(steps = history()) {
    await writer.write({ title: 'Restored', history: steps }, host)
    return seen.imports[0]?.messages ?? []
  }
  return { host, seen, write, database }
}

describe('write', () => {
  it.each([{ images: [image] }, { isError: true }])(
    'reads back with the same actions and results: %j',
    async (outcome) => {
      const { read } = reader()
      const changes = (await machine().write(history(outcome))).flatMap((whole) => read({ type: 'message', ...whole }))
      const messages = changes.flatMap((change) => (change.type === 'entry' && change.message) || [])
      expect(partsOf(messages, 'tool_call').map(({ action }) => action)).toEqual(actions)
      expect(partsOf(messages, 'tool_result')).toMatchObject(actions.map(() => ({ output: 'out', ...outcome })))
      expect(partsOf(messages, 'image')).toEqual([image])
      expect(changes.filter(({ type }) => type === 'facts' || type === 'unknown')).toEqual([])
    },
  )

  it('gives the screen output and diffs to draw', async () => {
    const [, reply] = await machine().write()
    expect(reply?.parts.slice(0, 5)).toMatchObject(
      [
        { output: 'out' },
        {},
        { diagnostics: {} },
        { diff: expect.stringContaining('@@ -1,1 +1,1 @@\n-one\n+two\n') },
        { files: [{ type: 'move', relativePath: 'c.ts', deletions: 1, patch: expect.stringContaining('-old\n+new') }] },
      ].map((metadata) => ({ state: { metadata } })),
    )
  })

  it('mints ids in order and times in the past, in three runs, and leaves no file behind', async () => {
    const { write, seen } = machine()
    const messages = await write()
    for (const ids of [
      messages.map(({ info }) => info.id),
      messages.flatMap(({ parts }) => parts.map(({ id }) => id)),
    ]) {
      expect(ids).toEqual([...new Set(ids)].sort())
      expect(ids[0]).toMatch(/^(msg|prt)_[0-9a-f]{12}[0-9A-Za-z]{14}$/)
    }
    expect(messages.at(-1)?.info).toMatchObject({ time: { created: expect.toSatisfy((time) => time < Date.now()) } })
    expect(seen.commands).toHaveLength(2)
    expect(existsSync(dirname(seen.file))).toBe(false)
  })

  it('deletes what a failed import left', async () => {
    const { write, seen } = machine({ failing: true })
    await expect(write()).rejects.toThrow('schema error')
    expect(seen.commands.at(-1)).toEqual(['session', 'delete', '--pure', seen.imports[0]?.info.id])
    expect(existsSync(dirname(seen.file))).toBe(false)
  })
})

describe('the model', () => {
  it.for([
    { files: ['acme/own'], modelID: 'own', asks: false },
    { files: ['acme/own', 'acme/other'], modelID: 'team/large', asks: true },
    { files: ['{env:MODEL}'], modelID: 'team/large', asks: true },
  ])('is asked of the program, if the files say $files: $asks', async ({ files, modelID, asks }) => {
    const { write, seen, database } = machine()
    for (const [index, model] of files.entries())
      put(join(database.env.HOME, '.config/opencode', `opencode.json${'c'.repeat(index)}`), JSON.stringify({ model }))
    expect((await write())[0]?.info.model).toEqual({ providerID: 'acme', modelID })
    expect(seen.commands.some(([command]) => command === 'debug')).toBe(asks)
  })

  it("is the project's over the user's own, without asking", async () => {
    const { write, seen, host, database } = machine()
    host.cwd = join(database.env.HOME, 'app')
    put(join(database.env.HOME, '.config/opencode/opencode.json'), '{"model":"acme/own","default_agent":"plan"}')
    put(join(host.cwd, 'opencode.json'), '{"model":"acme/project"}')
    expect((await write())[0]?.info).toMatchObject({ agent: 'plan', model: { modelID: 'project' } })
    expect(seen.commands.map(([command]) => command)).not.toContain('debug')
  })

  it('is the configured one', async () => {
    expect((await machine().write())[0]?.info.model).toEqual({ providerID: 'acme', modelID: 'team/large' })
  })

  it('is otherwise the one last chosen', async () => {
    const { write, database } = machine({ config: {} })
    const model = { providerID: 'acme', modelID: 'recent' }
    put(join(database.env.HOME, '.local/state/opencode/model.json'), JSON.stringify({ recent: [model] }))
    expect((await write())[0]?.info.model).toEqual(model)
  })

  it.each([
    ['opencode/free\nown/small\n', 'own'],
    ['', 'none'],
  ])('is otherwise from a provider that the user connected, with a warning: %j', async (models, providerID) => {
    const { write, seen } = machine({ config: {}, models })
    expect((await write())[0]?.info.model).toMatchObject({ providerID })
    expect(seen.warnings).toHaveLength(1)
  })
})

describe('putBack', () => {
  async function deletedSession() {
    const session = opencodeDatabase().session()
    const batches: Buffer[] = []
    let cursor: unknown
    async function save(source: Source | undefined) {
      if (!source) throw new Error('No source')
      for await (const batch of pull(source, cursor)) {
        batches.push(batch.lines)
        cursor = batch.cursor
      }
      return source
    }
    const [kept, undone = ''] = ['kept', 'undone'].map(session.turn)
    await save(session.source())
    session.deleteFrom(undone)
    const pending = session.turn('pending')
    session.set('revert', JSON.stringify({ messageID: pending }))
    const files = () => [{ name: '../tool_1', content: Buffer.from('whole output') }]
    const copy: RawCopy = { source: await save(session.source()), batches: () => batches, files }
    return { copy, kept, pending }
  }

  it('imports the last state under the same ids, with its side files', async () => {
    const { copy, kept, pending } = await deletedSession()
    const { host, seen, database } = machine()
    await writer.putBack?.([copy], host)
    expect(seen.imports).toMatchObject([
      {
        info: { id: 'ses_1', title: 'A title', revert: { messageID: pending } },
        messages: [{ info: { id: kept } }, {}, { info: { id: pending } }, {}],
      },
    ])
    expect(readFileSync(join(dirname(database.path), 'tool-output/tool_1'), 'utf8')).toBe('whole output')
  })

  it('leaves a session that exists alone', async () => {
    const { host, seen, database } = machine()
    database.session('ses_1')
    await writer.putBack?.([(await deletedSession()).copy], host)
    expect(seen.imports).toEqual([])
  })
})

it('imports a session that only the older JSON files hold before it is resumed', async () => {
  const { host, seen, database } = machine()
  const storage = join(dirname(database.path), 'storage')
  put(join(storage, 'session/global/ses_old.json'), JSON.stringify({ title: 'Old', time: { created: 1 } }))
  put(join(storage, 'message/ses_old/msg_1.json'), JSON.stringify({ role: 'user', time: { created: 2 } }))
  put(join(storage, 'part/msg_1/prt_1.json'), JSON.stringify({ type: 'text', text: 'Hello' }))
  for (let resumed = 0; resumed < 2; resumed++) {
    const source = find(host.env, 'ses_old')
    if (source) await writer.prepare?.(source, host)
  }
  expect(seen.imports).toMatchObject([{ info: { id: 'ses_old' }, messages: [{ parts: [{ text: 'Hello' }] }] }])
})
