import { appendFileSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { memoryStore } from '../../../../../../tests/support/saved.ts'
import { put, scratchFolder } from '../../../../../../tests/support/scratch.ts'
import { parseRecords, toLines } from '../records.ts'
import { pi } from './index.ts'

const at = (second) => new Date(Date.UTC(2025, 0, 1, 0, 0, second)).toISOString()
const header = { type: 'session', version: 3, id: 's1', timestamp: at(0), cwd: '/app' }
const message = (fields) => ({ type: 'message', message: fields })
const prompt = (content) => message({ role: 'user', content })
const reply = (text) =>
  message({ role: 'assistant', content: [{ type: 'text', text }], model: 'm', stopReason: 'stop' })
const failure = (errorMessage) => message({ role: 'assistant', content: [], stopReason: 'error', errorMessage })
const timed = (bodies) => bodies.map((body, n) => ({ timestamp: at(n + 1), ...body }))
const linked = (bodies) => timed(bodies).map((body, n) => ({ id: `e${n}`, parentId: n ? `e${n - 1}` : null, ...body }))
const said = ({ messages }) =>
  messages.flatMap(({ parts }) => parts.map((part) => part.text ?? part.output ?? part.action))

function session(records, name = '2025-01-01T00-00-00-000Z_s1.jsonl') {
  const env = { HOME: scratchFolder() }
  const path = put(join(env.HOME, '.pi/agent/sessions/--app--', name), toLines(records))
  const store = memoryStore()
  return { env, path, db: store.db, save: () => store.save(pi, pi.transcripts.find(env, 's1')) }
}

test('the conversation is the path from the last entry, and a branch summary stands for nothing before it', async () => {
  const records = linked([
    prompt('a'),
    reply('b'),
    prompt('wrong'),
    reply('worse'),
    { type: 'branch_summary', parentId: 'e1', summary: 'tried' },
    prompt('c'),
  ])
  const { path, save } = session([header, ...records.slice(0, 4)])
  await save()
  appendFileSync(path, toLines(records.slice(4)))
  const saved = await save()
  expect(said(saved)).toEqual(['a', 'b', 'Summary of an abandoned branch:\n\ntried', 'c'])
  expect(saved.messages[2]?.parts[0]?.type).toBe('text')
})

test('a new root leaves the whole earlier conversation', async () => {
  const { save } = session([header, ...linked([prompt('a'), reply('b'), { ...prompt('c'), parentId: null }])])
  expect(said(await save())).toEqual(['c'])
})

test('a version 1 file that Pi migrates in place stores nothing twice, and its new ids can be branched from', async () => {
  const old = [{ type: 'thinking_level_change' }, prompt('a'), reply('b'), prompt('c'), reply('d')]
  const { path, db, save } = session([{ ...header, version: undefined }, ...timed(old)])
  expect(said(await save())).toEqual(['a', 'b', 'c', 'd'])

  const migrated = linked([...old, prompt('e'), { ...prompt('f'), parentId: 'e2' }])
  put(path, toLines([header, ...migrated.slice(0, -1)]))
  expect(said(await save())).toEqual(['a', 'b', 'c', 'd', 'e'])
  appendFileSync(path, toLines(migrated.slice(-1)))
  expect(said(await save())).toEqual(['a', 'b', 'f'])
  expect(db.get('select count(*) as count from messages')).toEqual({ count: 6 })
})

test("an extension's context is no message in any version, and an unknown entry is counted without breaking the path", async () => {
  const injected = [message({ role: 'hookMessage' }), message({ role: 'custom' }), { type: 'custom_message' }]
  const saved = await session([header, ...linked([prompt('a'), ...injected, { type: 'novel' }, reply('b')])]).save()
  expect(said(saved)).toEqual(['a', 'b'])
  expect(JSON.stringify(saved.skipped)).toContain('novel')
})

test('a compaction keeps what came before it', async () => {
  const saved = await session([
    header,
    ...linked([prompt('a'), reply('b'), { type: 'compaction', summary: 'ab' }]),
  ]).save()
  expect(saved.messages.map(({ parts }) => parts[0]?.type)).toEqual(['text', 'text', 'summary'])
})

test('retries give one notice, and a spent allowance is a usage limit', async () => {
  const saved = await session([header, ...linked([prompt('a'), ...Array(4).fill(failure('429 slow down'))])]).save()
  expect(said(saved)).toEqual(['a', '429 slow down'])
  expect(saved.session).toMatchObject({ status: 'error', statusReason: 'usage limit' })
})

test("the user's commands are shell calls, unless kept from the model, and a skill reads as it was typed", async () => {
  const ran = (command, more) => message({ role: 'bashExecution', command, output: 'out', exitCode: 1, ...more })
  const skill = prompt('<skill name="handoff" location="/s">\nLong text\n</skill>\n\nresume')
  const saved = await session([header, ...linked([skill, ran('ls'), ran('env', { excludeFromContext: true })])]).save()
  expect(said(saved)).toEqual(['/skill:handoff resume', { kind: 'shell', command: 'ls' }, 'out'])
  expect(saved.messages[2]?.parts[0]).toMatchObject({ isError: true })
})

test('a fork names its source, and a file of any name is found by its header', async () => {
  const fork = { ...header, parentSession: '/x/2025-01-01T00-00-00-000Z_s0.jsonl' }
  const saved = await session(
    [fork, ...linked([prompt('a'), { type: 'session_info', name: 'Named' }])],
    'mine.jsonl',
  ).save()
  expect(saved.session).toMatchObject({ forkedFrom: 's0', title: 'Named', cwd: '/app' })
})

test("a restore goes to the user's session folder, with Pi's own tools and the user's model", async () => {
  const env = { HOME: scratchFolder() }
  put(join(env.HOME, '.pi/agent/settings.json'), '{"sessionDir":"~/kept","defaultProvider":"p","defaultModel":"mine"}')
  const action = { kind: 'edit', path: 'a.ts', before: 'x', after: 'y' }
  const call = { id: 'c1', name: 'Edit', input: {}, action, output: 'done', isError: false, images: [] }
  const history = [
    { role: 'user', parts: [{ type: 'text', text: 'go' }] },
    { role: 'assistant', calls: [call] },
    { role: 'assistant', text: 'ok', calls: [] },
  ]
  const id = await pi.writer.write({ title: 'T', history }, { env, cwd: env.HOME })
  const source = pi.transcripts.find(env, id)
  expect(source?.path).toContain(join(env.HOME, 'kept'))
  const saved = await memoryStore().save(pi, source)
  expect(said(saved)).toEqual(['go', action, 'done', 'ok'])
  expect(saved.session).toMatchObject({ model: 'mine', title: 'T' })
})

test('a session that is put back elsewhere works there', async () => {
  const entries = linked([prompt('a'), reply('b')])
  const { env, path } = session([header, ...entries])
  const copy = { source: pi.transcripts.find(env, 's1'), batches: () => [toLines([header, ...entries])] }
  rmSync(path)
  await pi.writer.putBack([copy], { env, cwd: '/new/app' })
  const back = readFileSync(path.replace('--app--', '--new-app--'))
  expect([...parseRecords(back)]).toEqual([{ ...header, cwd: '/new/app' }, ...entries])
})
