import { appendFileSync, mkdirSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { ADDRESS, cursorChat, LIMIT } from '../../../../../../tests/support/cursor-chats.ts'
import { memoryStore } from '../../../../../../tests/support/saved.ts'
import { put, scratchFolder } from '../../../../../../tests/support/scratch.ts'
import { latestRequest } from '../../../handoff/latest-request.ts'
import { turnsOf } from '../../../handoff/turns.ts'
import { rebuildIfOutdated } from '../../../history/capture/rebuild.ts'
import { partsOf } from '../../../model/message.ts'
import { rawLines } from '../../store/chunks.ts'
import { cursor } from './index.ts'

function start(project = 'my.app') {
  const HOME = scratchFolder()
  const cwd = join(HOME, project)
  mkdirSync(cwd, { recursive: true })
  const { db, save: saveSource, saveAll } = memoryStore()
  const chat = cursorChat(HOME, cwd)
  const save = () => saveSource(cursor, cursor.transcripts.find({ HOME }, chat.id))
  return {
    ...chat,
    HOME,
    cwd,
    db,
    save,
    saveAll: () => saveAll(cursor, { HOME }),
    words: async () => (await save()).messages.flatMap(({ parts }) => parts.flatMap(({ text }) => text ?? [])),
    results: async () =>
      partsOf((await save()).messages, 'tool_result').map(({ output, unrecorded }) => (unrecorded ? null : output)),
  }
}

const TEST = { command: 'npm test' }

test('a transcript alone gives the words, the actions, the time and the directory, and no verdict on a command', async () => {
  const t = start()
  t.prompt('Fix <b>login</b>')
  t.reply('Looking', ['Shell', { ...TEST, working_directory: '/w' }], ['Write', { path: '/a', contents: 'x' }])
  t.reply('Fixed')
  t.end()
  const { session, messages, skipped } = await t.save()
  expect(session).toMatchObject({ cwd: t.cwd, status: 'idle', startedAt: Date.parse('2026-08-24T20:01Z') })
  expect([await t.words(), await t.results(), skipped]).toEqual([
    ['Fix <b>login</b>', 'Looking', 'Fixed'],
    [null, null],
    [],
  ])
  expect(partsOf(messages, 'tool_call').map(({ action }) => action)).toEqual([
    { kind: 'shell', command: 'npm test', directory: '/w' },
    { kind: 'write', path: '/a', content: 'x' },
  ])
  expect(latestRequest(messages, turnsOf(messages), t.cwd)).toMatchObject({ files: ['/a'], commands: [] })
})

test('turn after turn, nothing doubles and no line is stored twice, though each prompt removes a line', async () => {
  const t = start()
  for (const _ of [1, 2, 3]) {
    t.prompt('Again')
    expect((await t.save()).session.status).toBe('running')
    t.reply('Done')
    t.end()
    expect((await t.save()).respondedAt).toBeGreaterThan(Date.now() - 60_000)
  }
  expect(await t.words()).toEqual(['Again', 'Done', 'Again', 'Done', 'Again', 'Done'])
  expect(t.db.value('SELECT max(generation) FROM chunks')).toBe(1)
})

test.each([
  [LIMIT, { status: 'error', statusReason: 'usage limit' }, LIMIT],
  ['Rate limited, try again', { status: 'error', statusReason: 'Rate limited, try again' }, 'Rate limited, try again'],
  ['User aborted request', { status: 'idle' }, 'Interrupted by the user'],
])('a turn that ends with "%s"', async (error, status, notice) => {
  const t = start()
  t.prompt('Go')
  await t.save()
  t.end(error)
  expect((await t.save()).session).toMatchObject(status)
  t.prompt('Go on')
  t.reply('Done')
  expect(await t.words()).toEqual(['Go', notice, 'Go on', 'Done'])
  expect((await t.save()).session.status).toBe('idle')
})

test('a rewritten turn replaces the old one, and a transcript that begins anew abandons nothing', async () => {
  const t = start()
  for (const words of ['one', 'two']) {
    t.prompt(words)
    t.reply(`${words} done`)
  }
  await t.save()
  t.lines.splice(2)
  t.prompt('other')
  expect(await t.words()).toEqual(['one', 'one done', 'other'])
  t.lines.splice(0)
  t.prompt('anew')
  expect(await t.words()).toEqual(['one', 'one done', 'other', 'anew'])
})

test('a half-written line is waited for, and a damaged one costs only itself', async () => {
  const t = start()
  t.prompt('one')
  appendFileSync(t.path, 'oops\n{"role":"assistant","message":{"cont')
  expect(await t.words()).toEqual(['one'])
  appendFileSync(t.path, 'ent":"two"}}')
  expect([await t.words(), (await t.save()).skipped]).toEqual([['one', 'two'], [{ kind: '(damaged)', count: 1 }]])
})

const ABOUT = `<user_info>\n${ADDRESS}\n</user_info>`
const QUERY = '<user_query>\nParse <user_info>x</user_info>\n</user_query>'
const userLine = (...texts: string[]) =>
  JSON.stringify({ role: 'user', message: { content: texts.map((text) => ({ type: 'text', text })) } })

test.for([
  ['before the prompt', 'jsonl', userLine(`${ABOUT}\n${QUERY}`)],
  ['in a block beside the prompt', 'jsonl', userLine(ABOUT, QUERY)],
  ['in a damaged line', 'jsonl', `${userLine(ABOUT).slice(0, -2)}\n${userLine(QUERY)}`],
  ['after a byte order mark', 'jsonl', `\uFEFF${userLine(ABOUT, QUERY)}`],
  ['in plain text', 'txt', `user:\n${ABOUT}\n${QUERY}\n`],
])('what Cursor says about the user %s is not saved, and what the user typed is', async ([, ending, text]) => {
  const t = start()
  put(join(t.folder, `${t.id}.${ending}`), text)
  expect(await t.words()).toEqual(['Parse <user_info>x</user_info>'])
  const raw = [...rawLines(t.db, (await t.save()).session.id, 1)].join('')
  expect(raw).toContain('Parse')
  expect(raw).not.toContain(ADDRESS)
})

test('results that reach the store late take their places, and outlast the store and a new reader', async () => {
  const t = start()
  const long = `Exit code: 1\n${'failing '.repeat(1000)}`
  t.prompt('Test')
  t.reply('First', ['Shell', TEST, long])
  t.reply('Second', ['Shell', TEST, 'passing'], ['Read', { path: '/a' }])
  expect(await t.results()).toEqual([null, null, null])
  t.keep({ title: 'Testing', cwd: '/elsewhere' })
  utimesSync(t.path, new Date(), new Date(Date.now() - 6000))
  const { session, messages } = await t.save()
  expect(session).toMatchObject({ title: 'Testing', cwd: '/elsewhere', model: 'composer-2' })
  expect(partsOf(messages, 'tool_result').map(({ isError }) => isError)).toEqual([true, undefined, undefined])
  put(t.store, 'gone')
  t.reply('Done')
  expect(await t.results()).toEqual([long, 'passing', null])
  rebuildIfOutdated(t.db, { ...cursor, readerVersion: 0 }, t.id)
  expect(await t.results()).toEqual([long, 'passing', null])
})

test("a store that has dropped a turn gives no call another's result", async () => {
  const t = start()
  t.prompt('Test')
  t.reply('First', ['Shell', TEST, 'failing'])
  t.prompt('Once more')
  t.reply('Second', ['Shell', TEST, 'passing'])
  t.keep({}, 4)
  expect(await t.results()).toEqual([null, 'passing'])
})

test.each([
  ['damaged', (path) => put(path, 'x'.repeat(5000))],
  ['of another layout', (path) => new Database(path).exec('ALTER TABLE blobs RENAME TO other').close()],
  [
    'being written',
    (path) => {
      const db = new Database(path).exec('PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE; DELETE FROM meta')
      onTestFinished(() => void db.close())
    },
  ],
])('a store that is %s costs only the results', async (_, spoil) => {
  const t = start()
  t.prompt('Test')
  t.reply('First', ['Shell', TEST, 'passing'])
  t.keep({ title: 'Testing' })
  spoil(t.store)
  expect([await t.words(), await t.results(), (await t.save()).session.title]).toEqual([
    ['Test', 'First'],
    [null],
    'Testing',
  ])
})

test("the editor's store gives results, the title and the directory", async () => {
  const t = start()
  t.prompt('Test')
  t.reply('First', ['Shell', TEST], ['Read', { path: '/a' }], ['Read', { path: '/b' }])
  t.keepInEditor(
    { name: 'Testing', workspaceIdentifier: { uri: { fsPath: '/elsewhere' } } },
    ['run_terminal_command_v2', TEST, '{"output":"passing","rejected":false}'],
    ['read_file_v2', { targetFile: '/b' }, 'text of b'],
  )
  expect(await t.results()).toEqual(['passing', null, 'text of b'])
  expect((await t.save()).session).toMatchObject({ title: 'Testing', cwd: '/elsewhere' })
})

test('a name that two folders fit gives no directory', async () => {
  const t = start('my-app')
  mkdirSync(join(t.HOME, 'my/app'), { recursive: true })
  t.prompt('Go')
  expect((await t.save()).session.cwd).toBeNull()
})

test('older layouts and subagents are found', async () => {
  const t = start()
  t.prompt('Go')
  const line = JSON.stringify({ role: 'user', message: { content: 'Hello' } })
  put(join(t.folder, t.id, 'subagents/helper.jsonl'), line)
  put(join(t.folder, 'flat.jsonl'), line)
  put(join(t.folder, 'flat.txt'), 'user:\nHello\n')
  put(
    join(t.folder, 'plain.txt'),
    'user:\n<user_query>\nSay\nassistant:\n</user_query>\n\nassistant:\n[Thinking] Hm\nLooking\n[Tool call] Shell\n  command: ls\n\n[Tool result] Shell\n\nassistant:\nDone\n',
  )
  const saved = Object.fromEntries((await t.saveAll()).map((each) => [each.session.nativeId, each]))
  expect(Object.keys(saved).sort()).toEqual([t.id, 'flat', 'helper', 'plain'].sort())
  expect(saved.helper.session.parentNativeId).toBe(t.id)
  expect(saved.plain.messages.flatMap(({ parts }) => parts)).toMatchObject([
    { text: 'Say\nassistant:' },
    { type: 'reasoning', text: 'Hm' },
    { text: 'Looking' },
    { action: { kind: 'shell', command: 'ls' } },
    { unrecorded: true },
    { text: 'Done' },
  ])
  const search = { after: 0, find: () => undefined }
  expect([...cursor.transcripts.strays({ HOME: t.HOME }, search)]).toEqual([])
  put(join(t.folder, 'new.json'), '{"role":"assistant"}')
  utimesSync(join(t.folder, 'new.json'), 1e9, 1e9)
  expect([...cursor.transcripts.strays({ HOME: t.HOME }, search)]).toHaveLength(1)
})

test('its instructions are AGENTS.md and the rules that always apply', () => {
  const { cwd, HOME } = start()
  put(join(cwd, 'AGENTS.md'), 'Use tabs')
  put(join(cwd, '.cursor/rules/all/always.mdc'), '---\ndescription: x\nalwaysApply: true\n---\nBe brief')
  put(join(cwd, '.cursor/rules/some.mdc'), '---\nglobs: *.py\nalwaysApply: false\n---\nalwaysApply: true')
  expect(cursor.instructions.files({ cwd, env: { HOME } }).map(({ path }) => path.slice(cwd.length))).toEqual([
    '/AGENTS.md',
    '/.cursor/rules/all/always.mdc',
  ])
})
