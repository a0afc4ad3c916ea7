import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { latestSnapshotOf } from '../../../../../tests/support/saved.ts'
import { put } from '../../../../../tests/support/scratch.ts'
import { forged, machine, recordsOf } from '../../../../../tests/support/session-exports.ts'
import { ingest } from '../../history/capture/ingest.ts'
import { rebuildIfOutdated } from '../../history/capture/rebuild.ts'
import { END_OF_COPY } from '../../model/marks.ts'
import { textOf } from '../../model/message.ts'
import { omissionsOf } from '../../model/snapshot.ts'
import { claudeCode } from '../../system/agents/claude-code/index.ts'
import { readBlob } from '../../system/store/blobs.ts'
import { checkpointsOf } from '../../system/store/checkpoints.ts'
import { deleteSession } from '../../system/store/forgotten.ts'
import { keptOrigin } from '../../system/store/origins.ts'
import { openSession, sessionById, updateSession } from '../../system/store/sessions.ts'
import { progressOf } from '../../system/store/sources.ts'

const PASSWORD = 'xK9mQ2vLp8Zr4TnB'
const NOTHING = { messages: 0, checkpoints: 0 }

async function start() {
  const [a, b] = [machine(), machine()]
  const transcript = a.transcript()
  const first = transcript.turn('rename the widget', 'done')
  const [session] = await a.save()
  return { a, b, transcript, first, session }
}

function repository({ folder, app }) {
  const root = join(folder, 'app')
  mkdirSync(root)
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], { cwd: root, env: app.env })
  git('init', '-q')
  git('commit', '-q', '--allow-empty', '-m', 'first')
  return { git, write: (path, content) => put(join(root, path), content) }
}

/** Does what a native restore does, and adds a turn. */
async function restored(home, origin) {
  const transcript = home.transcript()
  const copy = openSession(home.db, 'claude-code', transcript.id, Date.now())
  updateSession(home.db, { ...copy, restoredFrom: origin.id, restoredHead: origin.head })
  transcript.turn('rename the widget', textOf(END_OF_COPY))
  transcript.turn('now the gadget', 'renamed')
  await home.save()
  return copy
}

test('an imported session has the same id and whole messages, is searchable, and is neither running nor resumable', async () => {
  const { a, b, transcript, session } = await start()
  transcript.prompt([{ type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } }])
  for (const each of 'abc') transcript.tool('Bash', { command: 'make' }, `${each} output\n`.repeat(20_000))
  const { session: imported, added } = await b.apply(await a.pack(session))

  const content = (home) => home.conversation(session).map(({ role, time, parts }) => ({ role, time, parts }))
  expect(content(b)).toEqual(content(a))
  expect(imported).toMatchObject({ id: session.id, title: 'rename the widget', status: 'stopped', messageCount: 9 })
  expect(added.messages).toBe(9)
  expect(b.found('widget')).toBe(1)
  expect(progressOf(b.db, session.agent, session.nativeId)).toBeUndefined()
})

test('importing twice changes nothing', async () => {
  const { a, b, session } = await start()
  const exported = await a.pack(session)
  await b.apply(exported)
  const rows = b.rows()
  expect((await b.apply(exported)).added).toEqual(NOTHING)
  expect(b.rows()).toEqual(rows)
})

test('a later export extends an earlier one across a rebuild and a change of redaction, and an older one takes nothing back', async () => {
  const { a, b, transcript, session } = await start()
  transcript.tool('Read', { file_path: '/app/.env' }, `DB_PASSWORD=${PASSWORD}`)
  const older = await a.pack(session)
  await b.apply(older)
  rebuildIfOutdated(a.db, { ...claudeCode, readerVersion: -1 }, session.nativeId)
  transcript.turn('more', 'yes')
  expect((await b.apply(await a.pack(session, { redact: false }))).added.messages).toBe(2)
  const rows = b.rows()
  await b.apply(older)
  expect(b.rows()).toEqual(rows)
  expect(b.words(session)).toEqual(a.words(session))
})

test('a rewind is followed, and a copy that is passed on cannot undo it', async () => {
  const { a, b, transcript, first, session } = await start()
  const c = machine()
  transcript.turn('wrong way', 'oh')
  const before = await a.pack(session)
  await Promise.all([b.apply(before), c.apply(before)])
  transcript.prompt('right way', { parentUuid: first })
  await b.apply(await a.pack(session))
  await b.apply(await c.pack(session))
  expect(b.words(session)).toEqual(['rename the widget', 'done', 'right way'])
  expect(sessionById(b.db, session.id).messageCount).toBe(3)
})

test('an export since a mark holds only what changed, and needs the one before it', async () => {
  const { a, b, transcript, first, session } = await start()
  const one = await a.pack(session)
  expect((await a.pack(session, { since: one.mark })).report.changed).toBe(false)
  transcript.turn('wrong way', 'oh')
  const two = await a.pack(session, { since: one.mark })
  transcript.prompt('right way', { parentUuid: first })
  const three = await a.pack(session, { since: two.mark })
  expect(two.report).toMatchObject({ changed: true, messages: 2 })
  expect(`${three.bytes}`).not.toContain('wrong way')

  await expect(b.apply(two)).rejects.toMatchObject({ code: 'IMPORT_INCOMPLETE' })
  for (const exported of [one, two, three, two]) await b.apply(exported)
  expect(b.words(session)).toEqual(a.words(session))
})

test('a message that was revised in place is sent again', async () => {
  const [a, b] = [machine(), machine()]
  const post = (content) =>
    ingest(a.db, { agent: 'tool', session: { id: 's' }, messages: [{ id: 1, role: 'assistant', content }] })
  const session = await post('half')
  const one = await a.pack(session)
  await post('half and the rest')
  for (const exported of [one, await a.pack(session, { since: one.mark })]) await b.apply(exported)
  expect(b.words(session)).toEqual(['half and the rest'])
})

test('secrets leave the conversation, the notes and the title, and secret files are only named', async () => {
  const [a, b] = [machine(), machine()]
  const { git, write } = repository(a)
  const key = `-----BEGIN PRIVATE KEY-----\n${'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj\n'.repeat(3)}`
  write('.env', 'staged secret')
  git('add', '.env')
  write('.env', `DB_PASSWORD=${PASSWORD}`)
  write('deploy.txt', key)
  write('.env.example', 'DB_PASSWORD=')
  const transcript = a.transcript()
  transcript.prompt(`try ${PASSWORD} ${'and so on '.repeat(6)}DB_PASSWORD=${PASSWORD}${PASSWORD}`)
  transcript.tool('Read', { file_path: '/app/.env' }, `DB_PASSWORD=${PASSWORD}`)
  const [session] = await a.save()
  await a.app.recorder.record(session, 'manual')
  a.db.run('UPDATE checkpoints SET summary = ?', `it is ${PASSWORD}`)

  const exported = await a.pack(session)
  expect(`${exported.bytes}`).not.toContain(PASSWORD.slice(0, 5))
  expect(exported.report.leftOut).toEqual(['.env', 'deploy.txt'])
  const blobs = recordsOf(exported.bytes).flatMap(({ data }) => (data ? atob(data) : []))
  expect(blobs).toEqual(['DB_PASSWORD=', expect.stringContaining('git bundle')])
  await b.apply(exported)
  expect(omissionsOf(latestSnapshotOf(b.db, session.id)).map(({ reason }) => reason)).toEqual(['secret', 'secret'])

  await b.apply(await a.pack(session, { redact: false }))
  expect(omissionsOf(latestSnapshotOf(b.db, session.id))).toEqual([])
})

test('checkpoints keep their ids, and files and commits that were sent are not sent again', async () => {
  const { a, b, transcript, session } = await start()
  const { write } = repository(a)
  write('big.txt', 'x'.repeat(2_000_000))
  write('empty', '')
  await a.app.recorder.record(session, 'manual')
  const one = await a.pack(session)
  transcript.turn('more', 'yes')
  write('small.txt', 'y')
  await a.app.recorder.record((await a.save())[0], 'manual')
  const two = await a.pack(session, { since: one.mark })
  expect(two.bytes.length).toBeLessThan(3000)

  for (const exported of [one, two]) await b.apply(exported)
  const ids = ({ db }) => checkpointsOf(db, session.id).map(({ id }) => id)
  expect(ids(b)).toEqual(ids(a))
  expect(checkpointsOf(b.db, session.id)[0].head).toBe(sessionById(b.db, session.id).head)
  expect(latestSnapshotOf(b.db, session.id)).toEqual(latestSnapshotOf(a.db, session.id))
  expect(`${readBlob(b.db, keptOrigin(b.db, session.id).bundle)}`).toContain('git bundle')
})

test("an export cannot take another session's checkpoint, nor pass its paths off as this machine's", async () => {
  const { a, session } = await start()
  repository(a)
  const own = await a.app.recorder.record(session, 'manual')
  const bytes = await forged((await a.pack(session)).bytes, (records) => {
    records[0].nativeId = 'other'
    records.find(({ type }) => type === 'checkpoint').title = 'taken'
    expect(records.pop().type).toBe('origin')
  })
  const { session: other } = await a.apply({ bytes })
  await a.apply({ bytes })
  expect(checkpointsOf(a.db, session.id)).toEqual([own])
  expect(checkpointsOf(a.db, other.id)).toMatchObject([{ title: 'taken' }])
  expect(keptOrigin(a.db, other.id).origin).toMatchObject({ remotes: [], rootCommits: [] })
})

test('a restored copy stands alone, and is linked when its origin arrives, whose turns are then found once', async () => {
  const { a, b, session } = await start()
  const copy = await restored(a, session)
  const whole = ['rename the widget', 'done', 'now the gadget', 'renamed']
  await b.apply(await a.pack(copy))
  expect([b.words(copy), b.found('widget')]).toEqual([whole, 1])
  await b.apply(await a.pack(session))
  expect([b.words(copy), b.found('widget')]).toEqual([whole, 1])
  expect(sessionById(b.db, copy.id).restoredFrom).toBe(session.id)
  deleteSession(b.db, sessionById(b.db, session.id))
  expect([b.words(copy), b.found('widget')]).toEqual([whole, 1])
})

test('a session that was carried on elsewhere comes back linked to the turn where it left', async () => {
  const { a, b, transcript, session } = await start()
  const copy = await restored(b, (await b.apply(await a.pack(session))).session)
  transcript.prompt('meanwhile', { parentUuid: null })
  await a.save()
  const { session: back } = await a.apply(await b.pack(copy))
  expect(back).toMatchObject({ restoredFrom: session.id, restoredHead: session.head })
  expect(a.words(back)).toEqual(['rename the widget', 'done', 'now the gadget', 'renamed'])
})

test("an export of this machine's own session changes nothing, even after a rewind", async () => {
  const { a, transcript, first, session } = await start()
  transcript.turn('wrong way', 'oh')
  const exported = await a.pack(session)
  transcript.prompt('right way', { parentUuid: first })
  await a.save()
  const rows = a.rows()
  expect(await a.apply(exported)).toMatchObject({ session: { id: session.id }, added: NOTHING })
  expect(a.rows()).toEqual(rows)
})

test('a session that went two ways becomes two linked sessions, even from a partial export', async () => {
  const { a, b, transcript, first, session } = await start()
  cpSync(join(a.folder, '.claude'), join(b.folder, '.claude'), { recursive: true })
  const one = await a.pack(session)
  transcript.turn('left', 'ok')
  b.transcript({ id: transcript.id, at: Date.now }, join(a.folder, 'app')).prompt('right', { parentUuid: first })
  await b.save()

  await b.apply(one)
  const two = await a.pack(session, { since: one.mark })
  const { session: second, diverged } = await b.apply(two)
  expect([diverged, second.restoredFrom]).toEqual([session.id, session.id])
  transcript.prompt('further')
  await b.apply(await a.pack(session, { since: two.mark }))
  expect(b.words(second)).toEqual(a.words(session))
  expect(b.words(session)).toEqual(['rename the widget', 'done', 'right'])
  expect(b.found('widget')).toBe(1)
})

test("the agent's own files take over from an import without doubling the conversation", async () => {
  const { a, b, session } = await start()
  await b.apply(await a.pack(session))
  cpSync(join(a.folder, '.claude'), join(b.folder, '.claude'), { recursive: true })
  await b.save()
  expect(b.words(session)).toEqual(['rename the widget', 'done'])
})

test('a forgotten session is refused', async () => {
  const { a, b, session } = await start()
  const exported = await a.pack(session)
  deleteSession(b.db, (await b.apply(exported)).session)
  await expect(b.apply(exported)).rejects.toThrow('forgotten')
  expect(b.rows().flat()).toEqual([])
})

test('a failure while saving leaves nothing behind', async () => {
  const { a, b, session } = await start()
  repository(a).write('new.txt', 'new')
  await a.app.recorder.record(session, 'manual')
  b.db.connection.exec("CREATE TRIGGER full BEFORE INSERT ON origins BEGIN SELECT raise(ABORT, 'disk full'); END")
  await expect(b.apply(await a.pack(session))).rejects.toThrow('disk full')
  expect(b.rows().flat()).toEqual([])
})
