import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { gunzipSync, gzipSync } from 'node:zlib'
import { HandshakeError } from '@handshake/core/errors'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { FIXTURES, plantFixture } from '../../../../../tests/support/fixtures.ts'
import { latestSnapshotOf } from '../../../../../tests/support/saved.ts'
import { put } from '../../../../../tests/support/scratch.ts'
import { forged, machine } from '../../../../../tests/support/session-exports.ts'
import { limits } from '../../model/export/format.ts'
import { blobsOf, omissionsOf } from '../../model/snapshot.ts'
import { agents } from '../../system/agents/index.ts'
import { readBlob } from '../../system/store/blobs.ts'
import { checkpointsOf } from '../../system/store/checkpoints.ts'
import { addJournalRow } from '../../system/store/journal.ts'
import { keptOrigin } from '../../system/store/origins.ts'
import { applyExport } from './apply.ts'
import { readExport } from './file.ts'

const FIXTURE = join(FIXTURES, 'export-v1.handshake')
const file = readFileSync(FIXTURE)
const bytes = gunzipSync(file)

const importing = (home, content, bounds?) =>
  applyExport(home.app, readExport(put(join(home.folder, 'file'), content)), bounds)
const changing = (type, change) =>
  forged(bytes, (records) =>
    change(
      records.find((record) => record.type === type),
      records,
    ),
  ).then(gzipSync)

test('an export in format 1 opens whole', async () => {
  const home = machine()
  const { session } = await importing(home, file)
  const snapshot = latestSnapshotOf(home.db, session.id)
  expect(session).toMatchObject({ id: 'dde9b411', agent: 'claude-code', cwd: '/home/dev/app' })
  expect(home.words(session)).toEqual(['Rename the widget', 'DB_PASSWORD=[REDACTED:password]', 'Renamed.'])
  expect(checkpointsOf(home.db, session.id)).toMatchObject([{ title: 'Halfway', decisions: ['Call it gadget'] }])
  expect([...blobsOf(snapshot)].map((hash) => `${readBlob(home.db, hash)}`)).toEqual(['gadget\n'])
  expect(omissionsOf(snapshot)).toEqual([{ path: '.env', reason: 'secret' }])
  expect(`${readBlob(home.db, keptOrigin(home.db, session.id).bundle)}`).toContain(`${snapshot.head} HEAD`)
})

test.each(['claude-code', 'codex', 'gemini', 'opencode', 'pi'])(
  "%s's tool use arrives as it was saved",
  async (name) => {
    const [a, b] = [machine(), machine()]
    plantFixture(a.folder, name, 'tools')
    const [{ session }] = await a.saveAll(
      agents.find((agent) => agent.name === name),
      { HOME: a.folder },
    )
    await b.apply(await a.pack(session, { redact: false }))
    const content = (home) =>
      home.conversation(session).map(({ role, parts }) => [role, parts.map((part) => ({ ...part, file: undefined }))])
    expect(content(b)).toEqual(content(a))
  },
)

test('bytes may come in pieces of any size', async () => {
  const pieces = Array.from(bytes, (byte) => Buffer.of(byte))
  expect((await applyExport(machine().app, Readable.from(pieces))).added).toEqual({ messages: 4, checkpoints: 1 })
})

const edited = (from, to) => gzipSync(`${bytes}`.replace(from, to))
const nested = JSON.parse(`${'['.repeat(200)}${']'.repeat(200)}`)

test.each<[string, string, () => unknown, object?]>([
  ['an empty file', 'not a Handshake export', () => ''],
  ['another gzip file', 'not a Handshake export', () => gzipSync('{"name":"x"}\n')],
  ['a cut file', 'cut short', () => file.subarray(0, -3)],
  ['an export without its end', 'cut short', () => edited(/.*\n$/, '')],
  ['a changed word', 'checksum', () => edited('Renamed', 'Removed')],
  ['lines after the end', 'follows its end', () => edited(/$/, '{}\n')],
  ['a later format', 'newer Handshake', () => edited('"version":1', '"version":3,"more":1')],
  ['a decompression bomb', 'more than 1 MB', () => edited('Renamed', ' '.repeat(2 ** 21)), { total: 2 ** 20 }],
  ['an endless line', 'a line of more', () => edited('Renamed', ' '.repeat(2 ** 21)), { line: 2 ** 20 }],
  ['a line of countless values', 'more than 20 values', () => file, { values: 20 }],
  ['too many files', 'more than 0 files', () => file, { files: 0 }],
  ['a large blob', 'a file of more', () => file, { blob: 3 }],
  ['too many messages', 'more than 3 messages', () => file, { messages: 3 }],
  ['a blob under a false hash', 'match its hash', () => changing('blob', (blob) => (blob.data = 'AAAA'))],
  ['an id of its choosing', 'line 2', () => changing('session', (session) => (session.id = 'abcd1234'))],
  ['an agent that is a path', 'agent', () => changing('session', (session) => (session.agent = '../x'))],
  ['a missing message', 'out of place', () => changing('message', (_, records) => records.splice(1, 1))],
  ...['../x', '/etc/x', '.git/hooks/post-checkout'].map((path): [string, string, () => unknown] => [
    `the path ${path}`,
    'leads out of the project',
    () => changing('snapshot', ({ snapshot }) => (snapshot.changes[0].path = path)),
  ]),
])('%s is refused with the cause', async (_, cause, content, bounds) => {
  const home = machine()
  await expect(importing(home, await content(), { ...limits, ...bounds })).rejects.toThrow(cause)
  expect(home.rows().flat()).toEqual([])
  expect(readdirSync(home.app.home.root)).toEqual(['logs', 'spool'])
})

const WHOLE = { words: 3, decisions: ['Call it gadget'], files: 1, bundle: true }
const lastBlob = (records) => records.findLast(({ type }) => type === 'blob')

test.each<[string, string, (record, records) => unknown, object]>([
  ['a message of a wrong shape', 'message', (message) => (message.parts = 7), { words: 2 }],
  ['a message with a wrong role', 'message', (message) => (message.role = 'robot'), { words: 2 }],
  ['a message without a key', 'message', (message) => (message.key = null), { words: 2 }],
  [
    'input nested too deeply',
    'message',
    (message) => (message.parts = [{ type: 'tool_call', id: '', name: '', input: nested }]),
    { words: 2 },
  ],
  ['a record of an unknown type', 'message', (_, records) => records.splice(2, 0, { type: 'hologram' }), {}],
  ['a note of a wrong shape', 'message', (_, records) => records.push({ type: 'journal', text: 1 }), {}],
  ['a wrong checkpoint', 'checkpoint', (checkpoint) => (checkpoint.kind = 'odd'), { decisions: null }],
  ['a commit that is an option', 'snapshot', ({ snapshot }) => (snapshot.head = '--all'), { files: null }],
  ['a wrong piece of a file', 'blob', (blob) => (blob.data = 7), { files: 0 }],
  ['a wrong piece of the commits', 'blob', (_, records) => (lastBlob(records).last = 7), { bundle: false }],
])('%s costs only itself', async (_, type, change, lost) => {
  const home = machine()
  const { session, unreadable } = await importing(home, await changing(type, change))
  const [checkpoint] = checkpointsOf(home.db, session.id)
  expect({
    unreadable,
    words: home.words(session).length,
    decisions: checkpoint.decisions,
    files: checkpoint.snapshot && blobsOf(latestSnapshotOf(home.db, session.id)).size,
    bundle: keptOrigin(home.db, session.id).bundle !== null,
  }).toEqual({ unreadable: 1, ...WHOLE, ...lost })
})

test('a sound export fills in a message that an earlier one spoilt, and not the other way round', async () => {
  const home = machine()
  const spoilt = await changing('message', (message) => (message.parts = 7))
  await importing(home, spoilt)
  await importing(home, file)
  expect(home.words((await importing(home, spoilt)).session)).toHaveLength(3)
})

test('a stored message or note that an import would refuse stays behind, with a warning', async () => {
  const [a, b] = [machine(), machine()]
  a.transcript().turn('rename the widget', 'done')
  const [session] = await a.save()
  a.db.run(`UPDATE messages SET parts = json_insert(parts, '$[#]', json('{"type":"hologram"}')) WHERE role = 'user'`)
  for (const time of [-1, 1]) addJournalRow(a.db, session.id, { time, source: 'user', text: 'noted' })
  const exported = await a.pack(session)
  expect(exported.report.warnings).toEqual([expect.stringContaining('Left out 2 records')])
  expect(await b.apply(exported)).toMatchObject({ notes: 1, unreadable: 0 })
  expect(b.words(session)).toEqual(['rename the widget', 'done'])
})

test('damage to any byte, or a cut anywhere, is refused and saves nothing', async () => {
  const home = machine()
  const damage = fc.record({
    at: fc.nat(),
    bits: fc.integer({ min: 1, max: 255 }),
    cut: fc.boolean(),
    inner: fc.boolean(),
  })
  const property = fc.asyncProperty(damage, async ({ at, bits, cut, inner }) => {
    const copy = Buffer.from(inner ? bytes : file)
    // Some of gzip's ten opening bytes mean nothing.
    const index = 10 + (at % (copy.length - 12))
    copy[index] ^= bits
    const damaged = cut ? copy.subarray(0, index) : copy
    await expect(importing(home, inner ? gzipSync(damaged) : damaged)).rejects.toBeInstanceOf(HandshakeError)
  })
  await fc.assert(property, { seed: 1, numRuns: 300 })
  expect(home.rows().flat()).toEqual([])
})
