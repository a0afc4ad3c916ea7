import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript, wordsOf } from '../support/claude-transcript.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

const PASSWORD = ['k9Vx', '2mQ7', 'pLw4'].join('')

async function start() {
  const box = sandbox()
  for (const name of ['claude', 'codex']) box.program(name)
  put(join(box.project, 'draft.ts'), 'unsaved')
  const transcript = claudeTranscript(box.home, box.project)
  transcript.prompt('fix login')
  transcript.tool(
    'Bash',
    { command: 'cat .env' },
    `${'# comment\n'.repeat(200)}DB_PASSWORD=${PASSWORD}\n${'# comment\n'.repeat(200)}`,
  )
  transcript.reply(`Logged in with ${PASSWORD}.`)
  await box.json(['sync'])
  return { ...box, transcript }
}

test('a secret that only tool output gives away is redacted wherever it is repeated, unless --no-redact', async () => {
  const box = await start()
  for (const args of [
    ['handoff'],
    ['handoff', '--json'],
    ['show', '--redact'],
    ['search', 'logged', '--session', 'fix login'],
  ]) {
    expect((await box.run(args)).stdout).toContain('Logged in with [REDACTED:')
  }
  expect((await box.run(['handoff', '--no-redact'])).stdout).toContain(PASSWORD)
})

test('--save is silent, and handoff-ls lists the file', async () => {
  const box = await start()
  expect(await box.run(['handoff', '--save'])).toEqual({ code: 0, stdout: '', stderr: '' })
  const [{ path, title }] = await box.json(['handoff-ls'])
  expect([title, readFileSync(path, 'utf8')]).toEqual(['fix login', expect.stringContaining('`draft.ts` (untracked)')])
})

test('a dry run gives the same receipt and writes nothing', async () => {
  const box = await start()
  const args = ['restore', '--agent', 'codex', '--budget', '900']
  const dry = await box.json([...args, '--dry-run'])
  await box.json([...args, '--dry-run', '--brief'])
  expect(readdirSync(box.home)).not.toContain('.codex')
  expect(await box.json(['handoff-ls'])).toEqual([])
  expect(dry.receipt.shortened).toBeGreaterThan(0)
  expect((await box.json(args)).receipt).toEqual(dry.receipt)
})

test('a session that starts from a brief keeps its origin and its goal', async () => {
  const box = await start()
  const { command, source } = await box.json(['restore', '--agent', 'claude', '--brief'])
  claudeTranscript(box.home, box.project).turn(command.at(-1), 'On it.')
  await box.json(['sync'])
  expect((await box.json(['list']))[0]).toMatchObject({ restoredFrom: source.id, title: 'fix login' })
  expect(await box.json(['handoff'])).toMatchObject({ goal: 'fix login', instructions: [], lastReply: 'On it.' })
})

test('a copy leaves out what its origin did afterwards, and outlives it without its notes piling up', async () => {
  const box = await start()
  const copy = await box.json(['restore', '--agent', 'codex'])
  box.transcript.turn('later, in the origin', 'ok')
  const words = async () => {
    const { nativeId } = await box.json(['restore', copy.nativeId, '--agent', 'claude'])
    return wordsOf((await box.json(['show', nativeId])).messages).join('\n')
  }
  expect(await words()).not.toContain('later, in the origin')
  await box.json(['forget', copy.source.id, '--yes'])
  const text = await words()
  expect([text.startsWith('fix login'), text.match(/This note is from Handshake/g).length]).toEqual([true, 1])
})

test('a session whose folder is elsewhere names its branch, and restoring it onto another warns', async () => {
  const box = sandbox()
  box.program('codex')
  const transcript = claudeTranscript(box.home, join(box.home, 'elsewhere'))
  transcript.prompt('fix login', { gitBranch: 'topic' })
  transcript.reply('Fixed.', { gitBranch: 'topic' })
  await box.json(['sync'])
  const named = 'The session worked on the branch `topic`.'
  expect((await box.run(['handoff', transcript.id])).stdout).toContain(named)
  const { warnings, nativeId } = await box.json(['restore', transcript.id, '--agent', 'codex', '--dir', box.project])
  expect(warnings).toEqual([expect.stringMatching(/branch topic.*is on main/)])
  expect(wordsOf((await box.json(['show', nativeId])).messages).at(-2)).toContain(named)
})
