import { join } from 'node:path'
import { expect, test } from 'vitest'
import { locations } from '../../packages/cli/src/locations.ts'
import { agents } from '../../packages/daemon/src/system/agents/index.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { GIF } from '../support/images.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

async function start() {
  const box = sandbox()
  for (const name of ['claude', 'codex', 'gemini']) box.program(name)
  const transcript = claudeTranscript(box.home, box.project)
  for (let turn = 0; turn < 60; turn++) transcript.turn(`Step ${turn}`, 'All is well. '.repeat(800))
  const gif = { type: 'image', source: { type: 'base64', media_type: 'image/gif', data: GIF } }
  transcript.prompt([{ type: 'text', text: 'Why does it flicker?' }, gif])
  transcript.reply('It is drawn twice.')
  await box.json(['sync'])
  const args = (agent, ...options) => ['restore', transcript.id, '--agent', agent, '--dry-run', ...options]
  return { ...box, args }
}

test('the budget follows the window up to the ceiling, and the receipt says which of them set it', async () => {
  const { args, json, run, home } = await start()
  const { receipt } = await json(args('gemini'))
  expect(receipt).toMatchObject({
    budget: 100_000,
    boundedBy: 'ceiling',
    window: { tokens: 1_048_576, assumed: false },
  })
  expect(receipt.tokens).toBeGreaterThan(70_000)
  expect(receipt.notCarried).toEqual([
    { kind: 'image', name: 'image/gif sent with "Why does it flicker?"', reason: 'the provider refuses this format' },
  ])

  put(join(home, '.handshake/config.toml'), '[restore]\nmax_tokens = 95000\n')
  const { stdout } = await run(args('gemini'))
  expect(stdout).toMatch(/of 95,000 tokens.*Window +1,048,576 tokens .*restore\.max_tokens.*Not sent +image\/gif/s)
  expect(await json(args('codex'))).toMatchObject({
    receipt: { budget: 90_440, boundedBy: 'window', window: { assumed: true }, notCarried: [] },
    warnings: [],
  })
})

test("the caller's shell chooses the model, not the daemon's", async () => {
  const { args, run } = await start()
  const { stdout } = await run(args('gemini'), { env: { GEMINI_MODEL: 'gemma-4-31b-it' } })
  expect(stdout).toContain('256,000 tokens for gemma-4-31b-it; the window sets the budget')
})

test('a window with hardly any room, and a --budget beyond the room, are both warned of', async () => {
  const { args, json, home } = await start()
  put(join(home, '.codex/config.toml'), 'model_context_window = 8192\n')
  expect(await json(args('codex'))).toMatchObject({
    receipt: { budget: 500 },
    warnings: [expect.stringContaining('Hardly anything is carried')],
  })
  expect(await json(args('codex', '--budget', '120000'))).toMatchObject({
    receipt: { budget: 120_000, boundedBy: 'request' },
    warnings: [expect.stringContaining('may refuse a history of 120,000')],
  })
})

test("a small window's budget makes way for the instruction files that the agent loads itself", async () => {
  const { args, json, home, project } = await start()
  put(join(home, '.codex/config.toml'), 'model_context_window = 32768\n')
  const before = (await json(args('codex'))).receipt.budget
  put(join(project, 'AGENTS.md'), 'Keep it small. '.repeat(1000))
  expect(before - (await json(args('codex'))).receipt.budget).toBeGreaterThanOrEqual(4900)
})

test("the caller passes on every variable that chooses an agent's model, and no key", () => {
  const names = agents.flatMap(({ models }) => models.variables)
  const keys = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN', 'OPENCODE_CONFIG_CONTENT']
  const env = Object.fromEntries([...names, ...keys].map((name) => [name, 'x']))
  expect(Object.keys(locations(env))).toEqual(names)
})
