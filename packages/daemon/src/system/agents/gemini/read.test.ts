import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { memoryStore } from '../../../../../../tests/support/saved.ts'
import { type Message, partsOf } from '../../../model/message.ts'
import { toLines } from '../records.ts'
import { gemini } from './index.ts'

const timestamp = '2025-06-01T10:00:00.000Z'
const header = { sessionId: 'abcdefgh-1', projectHash: 'x', startTime: timestamp }
const user = (id: string, text = id) => ({ id, timestamp, type: 'user', content: [{ text }] })
const reply = (id: string, more = {}) => ({ id, timestamp, type: 'gemini', content: id, model: 'gemini-x', ...more })
const written = (id: string, text: string) => ({ id, timestamp, type: 'gemini', content: [{ text }] })
const note = (id: string, type: string, content: string) => ({ id, timestamp, type, content })
const context = user('context', '<session_context>\nfolders\n</session_context>')
const output = '<untrusted_context>\nOutput: no\nExit Code: 3\nProcess Group PGID: 7\n</untrusted_context>'
const result = [{ functionResponse: { id: 'c', name: 'run_shell_command', response: { output } } }]
const call = { id: 'c', name: 'run_shell_command', args: { command: 'ls' } }
const work = [
  reply('looking'),
  { $set: { lastUpdated: timestamp } },
  reply('looking', { toolCalls: [{ ...call, status: 'scheduled' }] }),
  reply('looking', { toolCalls: [{ ...call, status: 'success', result }] }),
  { id: 'results', timestamp, type: 'user', content: result },
]
const twoTurns = [user('one'), reply('first'), user('two'), reply('second')]
const summary = [user('s', 'so far'), written('ack', 'Got it. Thanks for the additional context!')]
const tail = [user('two-copy', 'two'), written('second-copy', 'second')]
const compression = [...summary, ...tail, { $patch: { removeIds: ['one', 'first', 'two', 'second'] } }]

function project() {
  const env = { HOME: mkdtempSync(join(tmpdir(), 'gemini-')) }
  onTestFinished(() => rmSync(env.HOME, { recursive: true }))
  const chats = join(env.HOME, '.gemini/tmp/app/chats')
  mkdirSync(chats, { recursive: true })
  writeFileSync(join(chats, '../.project_root'), '/home/dev/app')
  const path = join(chats, 'session-2025-06-01T10-00-abcdefgh.jsonl')
  const store = memoryStore()
  const save = () => store.save(gemini, gemini.transcripts.find(env, header.sessionId))
  function append(...records: object[]) {
    appendFileSync(path, toLines(records))
    return save()
  }
  return { env, chats, path, store, save, append }
}

const saved = (...records: object[]) => project().append(header, context, ...records)
const said = ({ messages }: { messages: Message[] }) =>
  messages.flatMap(({ parts }) => parts.map((part) => (part.type === 'text' ? part.text : `(${part.type})`))).join(' ')

test('a result that is logged twice is saved once, unwrapped', async () => {
  const read = await saved(user('go'), ...work, reply('done'))
  expect(said(read)).toBe('go looking (tool_call) (tool_result) done')
  expect(partsOf(read.messages, 'tool_call')[0]?.action).toEqual({ kind: 'shell', command: 'ls' })
  expect(partsOf(read.messages, 'tool_result')).toMatchObject([{ output: 'no\nExit Code: 3', isError: true }])
  expect(read.session).toMatchObject({ cwd: '/home/dev/app', model: 'gemini-x', status: 'idle', title: 'go' })
})

test('a reply whose calls follow does not end the turn', async () => {
  const read = await saved(user('go'), ...work)
  expect([read.session.status, read.respondedAt]).toEqual(['running', undefined])
})

test('the call that a slash command makes is saved once', async () => {
  const again = { id: 'again', timestamp, type: 'gemini', content: [{ functionCall: { name: call.name } }] }
  expect(said(await saved(user('go'), ...work, again))).toBe('go looking (tool_call) (tool_result)')
})

test('hook context around a prompt is not the user speaking', async () => {
  const hooked = '<hook_context>a</hook_context>'
  expect(said(await saved(user('h', hooked), user('p', `${hooked}\n\ngo\n${hooked}`)))).toBe('go')
})

test('compression keeps the early history and does not double the tail, wherever a save falls', async () => {
  const { append } = project()
  for (const record of [header, context, ...twoTurns, ...compression, user('three')]) await append(record)
  expect(said(await append(reply('third')))).toBe('one first two second (summary) three third')
})

test('a history that is logged again under new ids is not doubled', async () => {
  const copy = [{ ...context, id: 'context-copy' }, user('one-copy', 'one'), written('first-copy', 'first'), ...tail]
  const read = await saved(...twoTurns, ...copy, { $patch: { removeIds: ['one'] } }, user('three'))
  expect(said(read)).toBe('one first two second three')
})

test('a log that opens with a compression keeps the tail, which is all it has', async () => {
  expect(said(await saved(...summary, ...tail, user('three'), reply('third')))).toBe('(summary) two second three third')
})

test('the whole history, as earlier releases log it, adds only news and summaries', async () => {
  const grown = { $set: { messages: [context, ...twoTurns] } }
  const compressed = { $set: { messages: [context, ...summary, ...tail] } }
  expect(said(await saved(user('one'), reply('first'), grown, compressed))).toBe('one first two second (summary)')
})

test.each([
  ['a prompt', [{ $rewindTo: 'two' }]],
  ['the copy of a prompt', [...compression, { $rewindTo: 'two-copy' }]],
])("the user's rewind to %s is followed", async (_, records) => {
  expect(said(await saved(...twoTurns, ...records, user('instead')))).toBe('one first instead')
})

test.each([
  ['a rewind', { $rewindTo: 'last' }],
  ['a rewind to an earlier note', { $rewindTo: 'tip' }],
  ['a patch', { $patch: { removeIds: ['last'] } }],
])('a prompt that an API error removes by %s is kept', async (_, rollback) => {
  const read = await saved(...twoTurns, note('tip', 'info', 'A tip'), user('last'), rollback)
  expect(said(read)).toBe('one first two second last')
  expect(read.session).toMatchObject({ status: 'error', statusReason: 'API error' })
})

test('the work of a cancelled turn is kept', async () => {
  const read = await saved(user('go'), ...work, note('n', 'info', 'Request cancelled.'), { $rewindTo: 'go' })
  expect([said(read), read.session.status]).toEqual(['go looking (tool_call) (tool_result) (notice)', 'idle'])
})

test('an exhausted quota is a usage limit', async () => {
  const error = note('n', 'error', '[API Error: You have exhausted your daily quota on this model.]')
  const { session } = await saved(user('go'), { $rewindTo: 'go' }, error)
  expect(session).toMatchObject({ status: 'error', statusReason: 'usage limit' })
})

test('an older document is read, and goes on in the log that resuming makes of it', async () => {
  const { path, save, append } = project()
  const messages = [{ ...user('go'), content: 'go' }, reply('looking', { toolCalls: [{ ...call, result }] })]
  writeFileSync(path.slice(0, -1), JSON.stringify({ ...header, messages }, null, 2))
  expect(said(await save())).toBe('go looking (tool_call) (tool_result)')
  expect(said(await append(header, ...messages, user('more')))).toBe('go looking (tool_call) (tool_result) more')
})

test('a log whose header is damaged is saved under the id in its name, but not while that is being written', async () => {
  const { env, path, store } = project()
  writeFileSync(path, '{"sess')
  expect(await store.saveAll(gemini, env)).toEqual([])
  appendFileSync(path, `\n${toLines([user('go')])}`)
  expect(await store.saveAll(gemini, env)).toMatchObject([{ session: { nativeId: 'abcdefgh', title: 'go' } }])
})

test('a reply is kept when the record that replaces it is damaged', async () => {
  const { path, append } = project()
  writeFileSync(path, `${toLines([header, user('go'), ...work.slice(0, 3)]).subarray(0, -9)}\n`)
  expect(said(await append())).toBe('go looking')
})

test('a megabyte of blank space in a prompt does not hang the reader', async () => {
  const { messages } = await saved(user('go', `a${' \n'.repeat(500_000)}b\n\n<hook_context>hint</hook_context>`))
  expect(partsOf(messages, 'text').map(({ text }) => text.length)).toEqual([1_000_002])
})

test('a subagent belongs to the session that its folder names', async () => {
  const { env, chats, store } = project()
  mkdirSync(join(chats, header.sessionId))
  writeFileSync(join(chats, header.sessionId, 'sub.jsonl'), toLines([{ ...header, sessionId: 'sub' }, user('task')]))
  const [read] = await store.saveAll(gemini, env)
  expect(read?.session).toMatchObject({ nativeId: 'sub', parentNativeId: header.sessionId, cwd: '/home/dev/app' })
})
