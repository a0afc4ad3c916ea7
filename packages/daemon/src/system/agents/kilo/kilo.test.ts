import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { describe, expect, test } from 'vitest'
import { plantFixture } from '../../../../../../tests/support/fixtures.ts'
import { memoryStore } from '../../../../../../tests/support/saved.ts'
import { put, scratchFolder } from '../../../../../../tests/support/scratch.ts'
import { partsOf, textOf } from '../../../model/message.ts'
import { USAGE_LIMIT } from '../../../model/status.ts'
import { opencode } from '../opencode/index.ts'
import { nativeId } from '../opencode/v1/compose.ts'
import { toLines } from '../records.ts'
import { hiddenHistory } from './hidden-history.ts'
import { kilo } from './index.ts'

async function recorded(scenario: string) {
  const home = scratchFolder()
  plantFixture(home, 'kilo', scenario)
  const [main, ...others] = await memoryStore().saveAll(kilo, { HOME: home })
  expect(main.skipped).toEqual([])
  return { ...main, others }
}

describe('recorded sessions', () => {
  test('calls have their actions, failures, images and side files', async () => {
    const { session, messages } = await recorded('tools')
    expect(session).toMatchObject({ agent: 'kilo', cwd: '/home/dev/app', status: 'stopped' })
    const kinds = partsOf(messages, 'tool_call').map(({ action }) => action?.kind)
    expect(kinds).toEqual(['shell', 'shell', 'read', 'shell', 'edit', 'write', 'read', 'shell'])
    const results = partsOf(messages, 'tool_result')
    expect(results.filter(({ isError }) => isError)).toMatchObject([{ output: 'missing-module\n' }])
    expect(results[6]?.images).toMatchObject([{ mediaType: 'image/png' }])
    expect(results[7]?.file).toMatch(/^tool_\w+$/)
  })

  test('a compaction keeps the history, and adds no prompt', async () => {
    const { messages } = await recorded('compaction')
    const prompts = messages.filter(({ role }) => role === 'user').map(textOf)
    expect(prompts).toEqual(['Look at the login page', 'Is the greeting right', 'Now fix the typo'])
    expect(partsOf(messages, 'summary')).toMatchObject([{ text: expect.stringContaining('Summary so far') }])
  })

  test('a subagent is under the call that started it', async () => {
    const { session, messages, others } = await recorded('subagent')
    const [call] = partsOf(messages, 'tool_call')
    expect(others).toMatchObject([{ session: { parentNativeId: session.nativeId, parentCallId: call?.id } }])
  })

  test('a usage limit is reported', async () => {
    expect((await recorded('usage-limit')).session).toMatchObject({ status: 'error', statusReason: USAGE_LIMIT })
  })
})

test("OpenCode and Kilo in one home each find only their own sessions, whatever the other's variables say", () => {
  const home = scratchFolder()
  const [ofKilo, ofOpencode] = ['kilo', 'opencode'].map((agent) => plantFixture(home, agent, 'tools'))
  const ids = ({ transcripts }, env) => [...transcripts.list({ HOME: home, ...env })].map((each) => each.nativeId)
  expect(ids(kilo, { OPENCODE_DB: ofOpencode.path })).toEqual([ofKilo.nativeId])
  expect(ids(opencode, { KILO_DB: ofKilo.path })).toEqual([ofOpencode.nativeId])
  expect(kilo.transcripts.at({ HOME: home }, ofOpencode.path)).toEqual([])
})

test('no secret table is read', async () => {
  const home = scratchFolder()
  const { path } = plantFixture(home, 'kilo', 'usage-limit')
  // Any query of these fails.
  const broken = ['account', 'control_account', 'credential'].map((name) => `CREATE VIEW ${name} AS SELECT * FROM gone`)
  new Database(path).exec(broken.join(';')).close()
  expect(await memoryStore().saveAll(kilo, { HOME: home })).toHaveLength(1)
})

test('the end of the free allowance is a usage limit', () => {
  const data = { message: 'Too Many Requests', responseBody: '{"error":{"code":"PROMOTION_MODEL_LIMIT_REACHED"}}' }
  const payload = { type: 'session.error', sessionID: 'ses_1', properties: { error: { name: 'APIError', data } } }
  expect(kilo.hint(payload)).toMatchObject({ status: 'error', reason: USAGE_LIMIT })
})

test("what a subagent cost is not counted again in its parent's reply", () => {
  const tokens = { input: 10, output: 2 }
  const info = { id: 'msg_1', role: 'assistant', time: { created: Date.now() }, tokens, cost: 5 }
  const changes = kilo.reader().read({ type: 'message', info, parts: [{ type: 'step-finish', tokens, cost: 1 }] })
  expect(changes.filter(({ type }) => type === 'tokens')).toMatchObject([{ input: 10, cost: 1 }])
})

test('a restore is one import for the agent `code`, which uploads nothing', async () => {
  const home = scratchFolder()
  put(join(home, '.config/kilo/kilo.jsonc'), '// mine\n{ "model": "acme/big" }')
  put(join(home, '.config/opencode/opencode.json'), '{ "model": "other/small" }')
  const runs = []
  async function run(args, variables) {
    const file = JSON.parse(readFileSync(args.at(-1), 'utf8'))
    runs.push({ command: args[0], variables, file })
    return `Imported session: ${file.info.id}`
  }
  const history = [{ role: 'user', parts: [{ type: 'text', text: 'Fix it' }] }]
  await kilo.writer.write({ title: 'Restored', history }, { env: { HOME: home }, cwd: home, run })
  const id = expect.toSatisfy((each) => each < nativeId('msg', Date.now(), 0))
  const info = { id, agent: 'code', model: { providerID: 'acme', modelID: 'big' } }
  expect(runs).toMatchObject([
    { command: 'import', variables: { KILO_DISABLE_SESSION_INGEST: '1' }, file: { messages: [{ info }] } },
  ])
})

test.for([
  { began: '2026-08-13', isHidden: true },
  { began: '2026-08-15', isHidden: false },
])('after the ids wrapped, a session of $began is written anew: $isHidden', ({ began, isHidden }) => {
  const created = Date.parse(began)
  const info = { id: nativeId('msg', created, 1), role: 'user', time: { created } }
  const copy = { batches: () => [toLines([{ type: 'message', info, parts: [] }])] }
  expect(Boolean(hiddenHistory(copy, Date.parse('2026-12-01')))).toBe(isHidden)
})

test("its release is not taken for OpenCode 2's, and the plugin that sends a prompt runs in no daemon", async () => {
  const env = { HOME: scratchFolder() }
  const [{ path, content }] = kilo.installer({ env, hook: ['hook'], server: [] }).additions
  put(path, content)
  const version = async () => '7.7.9'
  expect(await kilo.runner.standaloneOption([], version)).toBeUndefined()
  const { work, variables } = await kilo.runner.adapt({ nativeId: 'ses_1', prompt: 'go', env }, version)
  expect(kilo.runner.workArguments(work)).toEqual(['--session', 'ses_1'])
  expect(variables).toEqual({ KILO_NO_DAEMON: '1', HANDSHAKE_OPENCODE_PROMPT: '{"id":"ses_1","text":"go"}' })
})
