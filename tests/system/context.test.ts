import { expect, test } from 'vitest'
import { z } from 'zod'
import { claudeTranscript, wordsOf } from '../support/claude-transcript.ts'
import { overHttp, overStdio } from '../support/mcp-client.ts'
import { sandbox } from '../support/sandbox.ts'

const PASSWORD = ['k9Vx', '2mQ7', 'pLw4'].join('')
const Loaded = z.object({ version: z.number(), open_todos: z.array(z.string()) })

test('a field that comes back with other line ends is not a change', async () => {
  const box = sandbox()
  const { call } = await overHttp(box)
  const save = (fields) => call('session_save_handoff', { project: box.project, ...fields })
  await save({ key_context: 'one\ntwo' })
  await save({ key_context: 'newer' })
  const stale = await save({ key_context: 'one\r\ntwo', expected_version: 1 })
  expect(stale.data).toMatchObject({ key_context: 'newer' })
})

test('50 concurrent writers lose nothing', async () => {
  const box = sandbox()
  const { call } = await overHttp(box)
  const { project } = box
  const writers = Array.from({ length: 50 }, (_, index) => index)
  await call('session_save_handoff', {
    project,
    open_todos: writers.map((index) => `old ${index}`),
    key_context: 'kept',
  })

  const load = async () => Loaded.parse((await call('session_load_context', { project, level: 'quick' })).data)
  const loaded = await Promise.all(writers.map(load))
  const versions = await Promise.all(
    loaded.map(async ({ version, open_todos }, index) => {
      const todos = [...open_todos.filter((text) => text !== `old ${index}`), `new ${index}`]
      const saved = await call('session_save_handoff', { project: 'app', expected_version: version, open_todos: todos })
      await call('session_save_ledger', { project, summary: `writer ${index}` })
      return Loaded.parse(saved.data).version
    }),
  )

  expect(versions.toSorted((a, b) => a - b)).toEqual(writers.map((index) => index + 2))
  const context = await box.json(['context', 'show', '--level', 'deep'])
  expect(context).toMatchObject({ version: 51, key_context: 'kept', ledger: { length: 50 } })
  expect(context.open_todos.toSorted()).toEqual(writers.map((index) => `new ${index}`).sort())
})

test('the context reaches the prompt, the resource, the brief and a restore, without its secrets', async () => {
  const box = sandbox()
  for (const name of ['claude', 'codex']) box.program(name)
  claudeTranscript(box.home, box.project).turn('fix login', 'fixed')
  await box.json(['sync'])
  const { client, call } = await overStdio(box)
  await call('session_save_handoff', { key_context: `Staging has DB_PASSWORD=${PASSWORD}` })

  const { nativeId } = await box.json(['restore', '--agent', 'codex'])
  const { resources } = await client.listResources()
  expect(resources).toHaveLength(1)
  const overMcp = [
    await call('session_load_context'),
    await client.getPrompt({ name: 'resume_session' }),
    await client.getPrompt({ name: 'resume_session', arguments: { project: 'app', level: 'deep' } }),
    await client.readResource({ uri: 'memory://app/handoff' }),
    await client.readResource({ uri: String(resources[0]?.uri) }),
  ].map((reply) => JSON.stringify(reply))
  const carried = [(await box.run(['handoff'])).stdout, wordsOf((await box.json(['show', nativeId])).messages).join()]
  for (const text of overMcp) expect(text).toContain('record of past work')
  for (const text of [...overMcp, ...carried]) {
    expect(text).toContain('Staging has DB_PASSWORD=[REDACTED:')
    expect(text).not.toContain(PASSWORD)
  }
})

test('checkout brings an old version back as a new one, and history shows it', async () => {
  const box = sandbox()
  const { call } = await overStdio(box)
  for (const last_summary of ['first', 'second']) await call('session_save_handoff', { role: 'qa', last_summary })
  const refused = await call('session_save_handoff', { role: 'qa', expected_version: 1, disable_merge: true })
  expect(refused).toMatchObject({ isError: true, text: expect.stringMatching(/version 1.*version 2/) })

  expect(await box.json(['context', 'checkout', '1', '--role', 'qa'])).toMatchObject({
    version: 3,
    last_summary: 'first',
  })
  expect((await box.run(['context', 'history', '--role', 'qa'])).stdout).toMatch(
    /3 .*checkout from 1 .*first\n.*second\n.*first\n$/,
  )
  expect((await box.run(['context', 'show', 'app', '--role', 'qa', '--at', '2'])).stdout).toContain('> second')
  expect((await box.run(['context'])).stdout).toMatch(/No context.*\n\nOther roles.*qa/)
  expect((await box.run(['context', 'checkout', '9', '--role', 'qa'])).stderr).toContain('is at version 3')
})
