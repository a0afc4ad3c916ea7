import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { plantFixture } from '../../../../../../tests/support/fixtures.ts'
import { uuid } from '../../../../../../tests/support/ids.ts'
import { memoryStore } from '../../../../../../tests/support/saved.ts'
import { put, scratchFolder } from '../../../../../../tests/support/scratch.ts'
import { partsOf, textOf } from '../../../model/message.ts'
import { parseRecords, toLines } from '../records.ts'
import { qwen } from './index.ts'

const CWD = '/home/dev/app'

async function recorded(scenario: string) {
  const home = scratchFolder()
  const { path } = plantFixture(home, 'qwen', scenario)
  return { home, path, saved: await memoryStore().saveAll(qwen, { HOME: home }) }
}

/** Record n is `rN`, and follows the one before it unless it says otherwise. */
const linked = (bodies: object[]) =>
  bodies.map((body, index) => ({
    uuid: `r${index}`,
    parentUuid: index > 0 ? `r${index - 1}` : null,
    timestamp: new Date(Date.UTC(2026, 0, 1) + index * 1000).toISOString(),
    cwd: CWD,
    ...body,
  }))

async function saved(...bodies: object[]) {
  const home = scratchFolder()
  put(join(home, `.qwen/projects/app/chats/${uuid()}.jsonl`), toLines(linked(bodies)))
  const [result] = await memoryStore().saveAll(qwen, { HOME: home })
  const said = (role: string) => result.messages.filter((message) => message.role === role).map(textOf)
  return { ...result, said }
}

const parts = (texts: string[]) => ({ parts: texts.map((text) => ({ text })) })
const user = (...texts: string[]) => ({ type: 'user', message: parts(texts) })
const reply = (text: string) => ({ type: 'assistant', message: parts([text]) })
const system = (subtype: string, systemPayload: object = {}) => ({ type: 'system', subtype, systemPayload })
const call = (name: string, args: object) => ({
  type: 'assistant',
  message: { parts: [{ functionCall: { id: 'c', name, args } }] },
})
const result = (response: object, status = 'success') => ({
  type: 'tool_result',
  message: { parts: [{ functionResponse: { id: 'c', response } }] },
  toolCallResult: { status },
})
const command = (rawCommand: string, sentToModel: boolean) =>
  system('slash_command', { phase: 'invocation', rawCommand, sentToModel })

test('tools: results lose their frame, and keep their failure, image and whole output', async () => {
  const [{ session, messages, skipped }] = (await recorded('tools')).saved
  expect(session).toMatchObject({ cwd: CWD, branch: 'main', model: 'own-model', status: 'idle' })
  expect(skipped).toEqual([])
  const kinds = partsOf(messages, 'tool_call').map(({ action }) => action?.kind)
  expect(kinds).toEqual(['shell', 'shell', 'read', 'shell', 'edit', 'write', 'read', 'shell'])
  const results = partsOf(messages, 'tool_result')
  expect(results[0].output).toBe('first-output')
  expect(results[3]).toMatchObject({ isError: true, output: 'missing-module\nExit Code: 3' })
  expect(results[6].images).toHaveLength(1)
  expect(results[7].file).toMatch(/\.output$/)
})

test("a subagent is linked to its call, and each request counts once, in its parent's telemetry", async () => {
  const { saved } = await recorded('subagent')
  const [parent, child] = saved
  expect(child.session).toMatchObject({
    parentNativeId: parent.session.nativeId,
    parentCallId: partsOf(parent.messages, 'tool_call')[0].id,
  })
  const home = scratchFolder()
  plantFixture(home, 'qwen', 'subagent')
  const spent = [...qwen.transcripts.list({ HOME: home })]
    .flatMap(({ path }) => [...parseRecords(readFileSync(path))].flatMap(qwen.reader().read))
    .filter(({ type }) => type === 'tokens')
  expect(spent).toMatchObject(Array(4).fill({ input: 1000, output: 50, model: 'own-model' }))
})

test('a compression leaves its summary, without the instruction that follows it', async () => {
  const [{ messages }] = (await recorded('compaction')).saved
  expect(partsOf(messages, 'summary').map(({ text }) => text)).toEqual([
    expect.stringMatching(/typo\.<\/state_snapshot>$/),
  ])
  expect(textOf(messages[0])).toBe('Look at the login page')
})

test('a compression that only clears outputs does not move the last summary down', async () => {
  const compressedHistory = [parts(['So far']), parts(['Got it. Thanks for the additional context!'])]
  const compression = system('chat_compression', { compressedHistory })
  const { messages } = await saved(user('One'), compression, user('Two'), reply('Yes'), compression)
  expect(messages.map(({ role }) => role)).toEqual(['user', 'system', 'user', 'assistant'])
})

test('a limit is read from the telemetry', async () => {
  const [{ session }] = (await recorded('usage-limit')).saved
  expect(session).toMatchObject({ status: 'error', statusReason: 'usage limit', resetsAt: expect.any(Number) })
})

test.for([
  ['r2', ['One', 'Three']],
  [null, ['Three']],
  ['lost', ['One', 'Two', 'Three']],
])('after a line whose parent is %s, the prompts are %j', async ([parentUuid, prompts]) => {
  const before = [user('One'), reply('Yes'), system('ui_telemetry'), user('Two'), reply('No')]
  const { said } = await saved(...before, { ...system('rewind'), parentUuid }, user('Three'))
  expect(said('user')).toEqual(prompts)
})

test('only what was typed is the user’s, and a skill and a mentioned file are guidance', async () => {
  const context = '<qwen:user-prompt-submit-context>\nA hint\n</qwen:user-prompt-submit-context>'
  const mention = user(
    'See @a.txt',
    '\n--- Content from referenced files ---',
    '\nContent from a.txt:\n',
    'Notes',
    context,
  )
  const skill = user(
    'Base directory for this skill: /s/greet\nImportant: paths.\n\nBe kind\n\n\n/greet Bob\n\n<skill-args>Bob</skill-args>\n',
  )
  const { said } = await saved(
    mention,
    skill,
    ...[command('/review 7', true), user('A long template', context)],
    ...[command('/stats', false), user('<system-reminder>Plan mode</system-reminder>', 'Plain', context)],
    { ...user('\n[User message received during tool execution]: Use tabs'), subtype: 'mid_turn_user_message' },
    ...[command('/goal Pass the tests', false), command('/goal clear', false)],
    { ...user('Keep going'), subtype: 'goal_runtime', provenance: 'goal_runtime' },
    { ...user('Check the build'), subtype: 'cron', provenance: 'system' },
  )
  expect(said('user')).toEqual(['See @a.txt', '/greet Bob', '/review 7', 'Plain', 'Use tabs', '/goal Pass the tests'])
  expect([mention, skill].flatMap(qwen.instructions.recorded.read)).toEqual([
    { kind: 'file', name: 'a.txt', text: 'Notes' },
    { kind: 'skill', name: 'greet', text: 'Be kind' },
  ])
})

test('a command that was blocked does not stand for the next prompt', async () => {
  const { said } = await saved(command('/review 7', true), { ...user('Go'), systemPayload: { displayText: 'Go' } })
  expect(said('user')).toEqual(['Go'])
})

test('a call through `tool_call` is the call of the tool that it names', async () => {
  const { messages } = await saved(user('Go'), call('tool_call', { name: 'mcp__db__query', arguments: { sql: 'a' } }))
  expect(partsOf(messages, 'tool_call')).toMatchObject([{ name: 'mcp__db__query', input: { sql: 'a' } }])
})

test('a notification ends the background work that it names', async () => {
  const notification = '<task-notification>\n<task-id>bg_1</task-id>\n<summary>Built.</summary>\n</task-notification>'
  const { messages } = await saved(
    call('run_shell_command', { command: 'make', is_background: true }),
    result({ output: 'Background shell started.\nid: bg_1\npid: 7' }),
    { ...user(notification), subtype: 'notification', provenance: 'system' },
  )
  expect(partsOf(messages, 'tool_result')).toMatchObject([{ background: true }])
  expect(partsOf(messages, 'notice')).toEqual([{ type: 'notice', kind: 'finished', text: 'Built.', callId: 'c' }])
})

test('a refused call ends the turn, and a title of the user’s outlasts an automatic one', async () => {
  const { session, messages } = await saved(
    system('custom_title', { customTitle: 'Mine', titleSource: 'manual' }),
    system('custom_title', { customTitle: 'Theirs', titleSource: 'auto' }),
    call('run_shell_command', { command: 'rm a' }),
    result({ error: '[Operation Cancelled] Reason: User did not allow tool call' }, 'cancelled'),
  )
  expect(session).toMatchObject({ title: 'Mine', status: 'idle' })
  expect(partsOf(messages, 'tool_result')).toMatchObject([{ declined: true }])
})

test('the hook after tool results is no prompt, and takes no note', () => {
  const hint = (prompt: string) => qwen.hint({ session_id: 'a', hook_event_name: 'UserPromptSubmit', prompt })
  expect(hint('Go')).toMatchObject({ event: 'prompt', tell: expect.any(Function) })
  expect(hint('')).toEqual({ nativeId: 'a', event: 'activity' })
})

test.for([
  ['whole', {}, {}, undefined],
  ['with a lost line', { parentUuid: 'lost' }, {}, expect.stringContaining('lost')],
  ['from another directory', {}, { cwd: '/home/dev/other' }, expect.stringContaining('directory')],
  ['in the archive', {}, { path: '/chats/archive/a.jsonl' }, expect.stringContaining('archived')],
])('a transcript %s is written anew only if Qwen Code would lose it', async ([, link, place, refusal]) => {
  const { cwd = CWD, path = '/chats/a.jsonl' } = place
  const lines = toLines(linked([user('One'), { ...reply('Yes'), ...link }, user('Two')]))
  expect(await qwen.writer.refusesOriginal({ source: { path }, batches: () => [lines] }, { cwd })).toEqual(refusal)
})

test('a session is put back with its subagent, under QWEN_RUNTIME_DIR', async () => {
  const { home } = await recorded('subagent')
  const sources = [...qwen.transcripts.list({ HOME: home })]
  const files = () => [{ name: 'hash/a.output', content: Buffer.from('All of it') }]
  const env = { HOME: home, QWEN_RUNTIME_DIR: scratchFolder() }
  await qwen.writer.putBack(
    sources.map((source) => ({ source, files, batches: () => [readFileSync(source.path)] })),
    { env, cwd: CWD },
  )
  for (const { nativeId, parent } of sources) expect(qwen.transcripts.find(env, nativeId)?.parent).toEqual(parent)
  expect([...qwen.transcripts.list(env)]).toHaveLength(2)
  expect(existsSync(join(env.QWEN_RUNTIME_DIR, 'tmp/hash/a.output'))).toBe(true)
})
