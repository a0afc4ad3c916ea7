import { randomUUID } from 'node:crypto'
import { appendFileSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { plantFixture } from '../../../../../../tests/support/fixtures.ts'
import { memoryStore } from '../../../../../../tests/support/saved.ts'
import { put, scratchFolder } from '../../../../../../tests/support/scratch.ts'
import { rawCopies } from '../../../features/restore/original.ts'
import { partsOf } from '../../../model/message.ts'
import { BATCH_BYTES } from '../jsonl-file.ts'
import { toLines } from '../records.ts'
import { copilot } from './index.ts'

const ID = randomUUID()
const event = (type, data = {}, more = {}) => ({
  type,
  data,
  id: randomUUID(),
  timestamp: new Date().toISOString(),
  ...more,
})
const prompt = (content, more = {}) =>
  event('user.message', { content, transformedContent: `<now/>${content}`, ...more })
const reply = (content, more = {}) => event('assistant.message', { content, ...more })
const start = event('session.start', { sessionId: ID, context: { cwd: '/app' } })
const said = ({ messages }) =>
  messages.flatMap(({ parts }) => parts.map((part) => part.text ?? part.output ?? part.action ?? part.type))

function session(...events) {
  const env = { HOME: scratchFolder() }
  const path = put(join(env.HOME, '.copilot/session-state', ID, 'events.jsonl'), toLines([start, ...events]))
  const store = memoryStore()
  return {
    env,
    path,
    db: store.db,
    name: (yaml) => put(join(dirname(path), 'workspace.yaml'), yaml),
    append: (...more) => appendFileSync(path, toLines(more)),
    replace: (...kept) => renameSync(put(`${path}.new`, toLines([start, ...kept])), path),
    save: (id = ID) => store.save(copilot, copilot.transcripts.find(env, id)),
  }
}

test.for([
  ['at once', [event('session.info', { infoType: 'rewind' })], []],
  ['with the next prompt, where nothing marks it', [prompt('c')], ['c']],
])('a rewind takes turns off the conversation %s', async ([, after, more]) => {
  const kept = [prompt('a'), reply('b')]
  const { replace, save } = session(...kept, prompt('wrong'), reply('worse'))
  await save()
  replace(...kept, ...after)
  expect(said(await save())).toEqual(['a', 'b', ...more])
})

test('a rewind of the first turn leaves nothing of it', async () => {
  const { replace, save } = session(prompt('wrong'), reply('worse'))
  await save()
  replace(prompt('a'))
  expect(await save()).toMatchObject({ session: { title: 'a', messageCount: 1 } })
})

test('a recorded subagent is a session of its own, and its parent has only its report', async () => {
  const env = { HOME: scratchFolder() }
  const { nativeId } = plantFixture(env.HOME, 'copilot', 'subagent')
  const [parent, child] = await memoryStore().saveAll(copilot, env)
  const [call, ...others] = partsOf(parent.messages, 'tool_call')
  expect(others).toEqual([])
  expect(child.session).toMatchObject({
    parentNativeId: nativeId,
    parentCallId: call.id,
    cwd: '/home/dev/app',
    title: 'Count lines',
  })
  expect(said(child)).toEqual([
    'Count the lines of login.js',
    { kind: 'shell', command: 'wc -l login.js' },
    '1 login.js',
    'It has one line.',
  ])
  expect(child.skipped).toEqual([])
})

test('a subagent is only read again for its own events, also past a line longer than a block', async () => {
  const own = (type, data) => event(type, data, { agentId: 'sub' })
  const { env, append, save } = session(prompt('x'.repeat(BATCH_BYTES)), own('subagent.started'))
  const stamp = () => copilot.transcripts.find(env, `${ID}/sub`).stamp
  await save(`${ID}/sub`)
  const before = stamp()
  append(reply('Waiting'))
  expect(stamp()).toBe(before)
  append(own('assistant.message', { content: 'Counted' }))
  expect(said(await save(`${ID}/sub`))).toEqual(['Counted'])
})

test('an image that is stored once is in each message that refers to it, and is put back as it was', async () => {
  const [data, reference] = ['QUJD'.repeat(BATCH_BYTES / 4), { assetId: 'sha256:1', mimeType: 'image/png' }]
  const { env, db, path, name, append, save } = session(
    event('session.binary_asset', { ...reference, data }),
    prompt('Look', { attachments: [reference] }),
  )
  name('name: "Logo: red"\nuser_named: true\n')
  await save()
  append(event('tool.execution_complete', { toolCallId: 'c', result: { binaryResultsForLlm: [reference] } }))
  const { messages, session: saved } = await save()
  const images = [...partsOf(messages, 'image'), ...partsOf(messages, 'tool_result').flatMap((part) => part.images)]
  expect(images.map((image) => image.data === data)).toEqual([true, true])

  const original = readFileSync(path)
  rmSync(dirname(path), { recursive: true })
  await copilot.writer.putBack(rawCopies(db, saved), { env, cwd: '/app' })
  expect(readFileSync(path).equals(original)).toBe(true)
  expect(readFileSync(join(dirname(path), 'workspace.yaml'), 'utf8')).toMatch(/user_named: true.*name: "Logo: red"/s)
})

test.for([
  ['first', 0, expect.stringContaining('first line')],
  ['second', 1, undefined],
])('whether Copilot would refuse a log whose %s line is cut', async ([, at, refusal]) => {
  const { env, db, path, save } = session(prompt('a'), reply('b'))
  put(path, readFileSync(path, 'utf8').split('\n').toSpliced(at, 1, '{"type":"cu').join('\n'))
  const [copy] = rawCopies(db, (await save()).session)
  expect(await copilot.writer.refusesOriginal(copy, { env, cwd: '/app' })).toEqual(refusal)
})

test('a name in workspace.yaml is the title, unless it only repeats the first prompt', async () => {
  const { name, save } = session(prompt('Fix the pager'))
  const titleAfter = async (yaml) => name(yaml) && (await save()).session
  expect(await titleAfter('name: Fix the pager')).toMatchObject({ titleSource: 'prompt' })
  expect(await titleAfter('name: Pager repair')).toMatchObject({ title: 'Pager repair', titleSource: 'agent' })
  expect(await titleAfter('name: Mine\nuser_named: true')).toMatchObject({ title: 'Mine', titleSource: 'user' })
  expect(await titleAfter('name: [')).toMatchObject({ title: 'Mine' })
})

test("only what the user said is the user's", async () => {
  const selection = { type: 'selection', displayName: 'a.ts', text: 'let a' }
  const { save } = session(
    prompt('Read @notes.txt', { attachments: [{ type: 'file', displayName: '@notes.txt' }, selection] }),
    prompt('<skill-context>', { source: 'skill-tidy' }),
    prompt('Keep going', { isAutopilotContinuation: true }),
    prompt('From a helper', { source: 'agent-1' }),
    reply("An older release's subagent", { parentToolCallId: 'c' }),
    event('permission.completed', { result: { kind: 'denied-interactively-by-user', feedback: 'Use pnpm' } }),
  )
  expect(said(await save())).toEqual(['Read @notes.txt', '[Attached file: a.ts]\nlet a', 'Use pnpm'])
})

test.for([
  [reply('Looking', { phase: 'commentary' }), { status: 'running' }],
  [
    reply('', { toolRequests: [{ toolCallId: 'c', name: 'ask_user' }] }),
    { status: 'waiting', statusReason: 'question' },
  ],
  [event('permission.requested'), { status: 'waiting', statusReason: 'permission' }],
  [event('abort'), { status: 'idle' }],
])('after event %# a session has its status', async ([last, expected]) => {
  expect((await session({ ...prompt('Go'), timestamp: start.timestamp }, last).save()).session).toMatchObject(expected)
})

test('a call that the user refused is declined, and one that exits with 3 has failed', async () => {
  const { messages } = await session(
    event('tool.execution_complete', {
      toolCallId: 'a',
      success: false,
      error: { message: 'The user rejected this tool call.' },
    }),
    event('tool.execution_complete', { toolCallId: 'b', success: true, shellExecution: { exitCode: 3 } }),
  ).save()
  expect(partsOf(messages, 'tool_result').map(({ isError, declined }) => [isError, declined])).toEqual([
    [true, true],
    [true, undefined],
  ])
})

test('a fork names its origin, and an unknown event is counted', async () => {
  const origin = randomUUID()
  const message = `Forked from "A (fork)" (${origin}) as "B" (${ID}).`
  const saved = await session(
    prompt('Go'),
    event('session.info', { infoType: 'fork', message }),
    event('new.kind'),
  ).save()
  expect(saved).toMatchObject({ session: { forkedFrom: origin }, skipped: [{ kind: 'new.kind' }] })
})

test('the folder of a session that has had no prompt yet is watched', () => {
  const { env, path } = session()
  const root = dirname(dirname(path))
  mkdirSync(join(root, 'new'))
  expect(copilot.transcripts.folders(env, [])).toEqual([root, join(root, 'new')])
})

test("a hook's event comes from its command, and a subagent's turn is no session", () => {
  expect(copilot.hint({ sessionId: ID }, 'agentStop')).toMatchObject({ nativeId: ID, event: 'response' })
  expect(copilot.hint({ sessionId: ID })).toMatchObject({ event: 'activity' })
  expect(copilot.hint({ sessionId: 'sub', agentId: 'sub' }, 'agentStop')).toBeUndefined()
})
