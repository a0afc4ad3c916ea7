import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { versionIn } from '@handshake/core/program'
import { describe, expect, it } from 'vitest'
import { plantFixture } from '../../../../../../../tests/support/fixtures.ts'
import { call, opencode2Database, text } from '../../../../../../../tests/support/opencode2-database.ts'
import { put, scratchFolder } from '../../../../../../../tests/support/scratch.ts'
import { type Action, partsOf } from '../../../../model/message.ts'
import { requireAgent } from '../../index.ts'
import { installedVersion } from '../../program.ts'
import { opencode } from '../index.ts'

const { writer, transcripts } = opencode
const image = { type: 'image', mediaType: 'image/png', data: 'AAAA' }
const patch = '*** Begin Patch\n*** Add File: b.ts\n+new\n*** End Patch'
const actions: Action[] = [
  { kind: 'shell', command: 'npm test' },
  { kind: 'read', path: 'a.png' },
  { kind: 'write', path: 'a.ts', content: 'one\n' },
  { kind: 'edit', path: 'a.ts', before: 'one', after: 'two' },
  { kind: 'patch', paths: ['b.ts'], patch },
  { kind: 'todos', items: [{ text: 'Ship', status: 'in_progress' }] },
  { kind: 'plan', text: 'First this' },
  { kind: 'subagent', task: 'Look around' },
]

function draft(outcome = {}) {
  const answered = { name: 'Foreign', input: {}, output: 'out', isError: false, images: [], ...outcome }
  const history = [
    { role: 'user', parts: [text('Fix it'), image] },
    { role: 'assistant', calls: actions.map((action, n) => ({ ...answered, id: `call_${n}`, action })) },
    { role: 'assistant', text: 'Done', calls: [] },
  ]
  return { title: 'Restored', history }
}

/** A stand-in for the program, which imports into the real tables. `home` may hold those of 1.x. */
function machine({ home = scratchFolder(), version = 'opencode v2.2.5', refuses = false } = {}) {
  const database = opencode2Database(home)
  const commands = []
  const imports = []
  async function run(args) {
    commands.push(args.slice(0, 3))
    // It says "Session already exists" on standard error.
    if (refuses) return ''
    const { info, messages } = JSON.parse(readFileSync(args.at(-1), 'utf8'))
    const session = database.session(info.id)
    for (const { id, type, ...data } of messages) session.add(type, data, id)
    imports.push({ info, messages, save: session.save })
    return `Imported session: ${info.id}\n`
  }
  const executable = join(home, 'cli/bin/opencode')
  async function ask() {
    commands.push(['--version'])
    return versionIn(version)
  }
  const release = () => installedVersion(requireAgent('opencode'), executable, ask)
  return {
    host: { env: database.env, cwd: '/home/dev/app', executable, run, version: release },
    database,
    commands,
    imports,
  }
}

async function copyOf(source, files = []) {
  const batches = []
  for await (const { lines } of transcripts.pull(source, undefined)) batches.push(lines)
  return { source, batches: () => batches, files: () => files }
}

function recorded(scenario: string) {
  const home = scratchFolder()
  const { nativeId } = plantFixture(home, 'opencode', scenario)
  return transcripts.find({ HOME: home }, nativeId)
}

function homeOfV1() {
  const home = scratchFolder()
  plantFixture(home, 'opencode', 'usage-limit')
  return home
}

describe('write', () => {
  it.for([{ images: [image] }, { isError: true }])(
    'reads back with the same actions and results: %j',
    async (outcome) => {
      const { host, imports } = machine()
      await writer.write(draft(outcome), host)
      const { messages, session, skipped } = await imports[0].save()
      expect(partsOf(messages, 'tool_call').map(({ action }) => action)).toEqual(actions)
      expect(partsOf(messages, 'tool_result')).toMatchObject(actions.map(() => ({ output: 'out', ...outcome })))
      expect(messages[0].parts).toEqual([text('Fix it'), image])
      expect({ skipped, model: session.model }).toEqual({ skipped: [], model: null })
    },
  )

  it('names tools as 2.x does, and gives the screen diffs to draw', async () => {
    const { host, imports } = machine()
    await writer.write(draft(), host)
    const changed = (file, status) => ({ metadata: { files: [{ file, status, additions: 1 }] } })
    expect(imports[0].messages[1].content).toMatchObject([
      { name: 'shell' },
      { name: 'read', state: { input: { path: 'a.png' } } },
      { name: 'write' },
      { name: 'edit', state: changed('a.ts', 'modified') },
      { name: 'patch', state: changed('b.ts', 'added') },
      { name: 'todowrite' },
      { name: 'Foreign' },
      { name: 'subagent', state: { input: { agent: 'general' } } },
    ])
  })

  it('asks for the version only where 1.x may be in use, and imports through a private server', async () => {
    const importing = ['session', 'import', '--standalone']
    const [fresh, upgraded] = [machine(), machine({ home: homeOfV1() })]
    for (const { host } of [fresh, upgraded]) await writer.write(draft(), host)
    expect([fresh.commands, upgraded.commands]).toEqual([[importing], [['--version'], importing]])
  })

  it("takes the version from the program's npm package, where it has one", async () => {
    const home = homeOfV1()
    const { host, commands } = machine({ home, version: '1.19.5' })
    put(join(home, 'cli/package.json'), '{ "name": "@opencode/cli-linux-x64", "version": "2.2.5" }')
    put(host.executable, '')
    await writer.write(draft(), host)
    expect(commands).toEqual([['session', 'import', '--standalone']])
  })

  it('fails when the import ends well and makes no session', async () => {
    await expect(writer.write(draft(), machine({ refuses: true }).host)).rejects.toThrow('did not import')
  })
})

describe('putBack', () => {
  it.for(['tools', 'compaction', 'v2-tools', 'v2-upgrade'])('adds no message to what was saved of %s', async (name) => {
    const { host, database, imports } = machine()
    const source = recorded(name)
    const before = await database.store.save(opencode, source)
    await writer.putBack([await copyOf(source)], host)
    const after = await imports[0].save()
    const outline = ({ messages }) => messages.map(({ id, parts }) => [id, parts.map(({ type }) => type)])
    expect(imports[0].messages.filter(({ type }) => type === 'user')).toHaveLength(
      before.messages.filter(({ role }) => role === 'user').length,
    )
    expect(outline(after)).toEqual(outline(before))
  })

  it('ends a reply that was cut off, and leaves out what was undone', async () => {
    const session = opencode2Database().session()
    session.prompt('Build')
    const calls = [
      call('shell', { command: 'make' }, { status: 'running' }),
      call('read', '{', { status: 'streaming' }, 'b'),
    ]
    session.reply().update({ content: calls })
    session.undo(session.turn('Never mind'))
    const { host, imports } = machine()
    await writer.putBack([await copyOf(session.source())], host)
    expect(imports[0].messages).toMatchObject([
      { text: 'Build' },
      {
        time: { completed: expect.any(Number) },
        content: [{ state: { status: 'error', input: { command: 'make' } } }],
      },
    ])
  })

  it('puts side files back, and none outside their folders', async () => {
    const { host, database } = machine()
    const files = ['shell/p/sh_1.out', '../auth.json'].map((name) => ({ name, content: Buffer.from(name) }))
    await writer.putBack([await copyOf(recorded('v2-tools'), files)], host)
    const read = (name) => readFileSync(join(dirname(database.path), name), 'utf8')
    expect([read('shell/p/sh_1.out'), read('tool-output/auth.json')]).toEqual(['shell/p/sh_1.out', '../auth.json'])
  })
})

it.for([
  { version: 'opencode v2.2.5', imported: 1 },
  { version: '1.19.5', imported: 0 },
])('gives $version a 1.x session that was never copied before it is resumed', async ({ version, imported }) => {
  const home = scratchFolder()
  const { nativeId } = plantFixture(home, 'opencode', 'tools')
  const { host, imports } = machine({ home, version })
  for (let resumed = 0; resumed < 2; resumed++) await writer.prepare(transcripts.find(host.env, nativeId), host)
  expect(imports).toHaveLength(imported)
})

it.for([
  { scenario: 'v2-upgrade', version: '1.19.5', refused: true },
  { scenario: 'v2-upgrade', version: 'opencode v2.2.5', refused: false },
  { scenario: 'tools', version: '1.19.5', refused: false },
])('has $scenario written anew for $version: $refused', async ({ scenario, version, refused }) => {
  const { host } = machine({ home: homeOfV1(), version })
  expect(Boolean(await writer.refusesOriginal(await copyOf(recorded(scenario)), host))).toBe(refused)
})
