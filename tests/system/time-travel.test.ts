import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript, wordsOf } from '../support/claude-transcript.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

/** Two turns, each of which writes a.txt, with a checkpoint between them. */
async function start() {
  const box = sandbox()
  box.program('codex')
  const file = put(join(box.project, 'a.txt'), 'committed\n')
  box.git('add', '.')
  box.git('commit', '-m', 'root')
  put(file, 'before the session\n')
  await box.json(['sync'])

  const transcript = claudeTranscript(box.home, box.project)
  async function turn(content) {
    await box.http('/hooks/claude-code', JSON.parse(transcript.hook('UserPromptSubmit')))
    transcript.prompt(`write ${content}`)
    await box.json(['sync'])
    put(file, `${content}\n`)
    transcript.reply(`Wrote ${file}`)
    await box.json(['sync'])
  }
  await turn('one')
  const marked = await box.json(['checkpoint', '--title', 'First try', '--summary', 'Halfway', '--decision', 'Use JWT'])
  await turn('two')
  const said = async ({ nativeId }) => wordsOf((await box.json(['show', nativeId])).messages).join('\n')
  return { ...box, file, transcript, marked, said }
}

test('every prompt and response leaves one checkpoint, so that the very first turn can be undone', async () => {
  const box = await start()
  const log = await box.json(['log'])
  expect(log.map(({ kind }) => kind)).toEqual(['response', 'prompt', 'manual', 'response', 'prompt'])
  await box.json(['rewind', log.at(-1).id, '--yes'])
  expect(readFileSync(box.file, 'utf8')).toBe('before the session\n')
})

test("a checkpoint's notes outlast later saves, its decisions accumulate, and its title finds the session", async () => {
  const box = await start()
  box.transcript.line({ type: 'custom-title', customTitle: 'Renamed' })
  expect(await box.json(['handoff'])).toMatchObject({ title: 'First try', summary: 'Halfway', summaryAge: 2 })
  await box.json(['checkpoint', '--title', 'Second try', '--decision', 'No sessions', '--decision', 'Use JWT'])
  expect(await box.json(['handoff', 'first try'])).toMatchObject({
    title: 'Second try',
    summary: 'Halfway',
    decisions: ['Use JWT', 'No sessions'],
  })
})

test('--at carries the conversation up to then, changes no file, and tells both user and agent of the drift', async () => {
  const box = await start()
  const restored = await box.json(['restore', '--at', 'first try', '--agent', 'codex'])
  expect(restored.drift.changed).toMatchObject([{ path: 'a.txt' }])
  const said = await box.said(restored)
  expect(said).toMatch(/write one[\s\S]*Use JWT[\s\S]*tree has changed[\s\S]*a\.txt/)
  expect(said).not.toContain('write two')
  expect(readFileSync(box.file, 'utf8')).toBe('two\n')
  expect((await box.run(['restore', '--at', box.marked.id, '--agent', 'codex', '--dry-run'])).stdout).toContain('a.txt')
})

test('a resumed original hears of the drift from its start hook, once, and only while it is news', async () => {
  const box = await start()
  box.program('claude')
  const restore = (...flags) => box.json(['restore', '--agent', 'claude', ...flags])
  const hook = async (event) =>
    (await box.http('/hooks/claude-code', JSON.parse(box.transcript.hook(event, { source: 'resume' })))).text()
  await restore()
  expect(await hook('SessionStart')).toBe('')

  const token = `ghp_${'a1B2c3'.repeat(6)}`
  put(box.file, 'by hand\n')
  box.git('commit', '-am', `Use ${token}`)
  await restore('--dry-run')
  expect(await hook('SessionStart')).toBe('')
  expect(await restore()).toMatchObject({ mode: 'resumed' })
  expect(await hook('Notification')).toBe('')
  const { additionalContext } = JSON.parse(await hook('SessionStart')).hookSpecificOutput
  expect(additionalContext).toMatch(/tree changed.*Use \[REDACTED:github-token\].*Modified since: a\.txt/s)
  expect(await hook('SessionStart')).toBe('')

  await restore()
  expect([await hook('Stop'), await hook('SessionStart')]).toEqual(['', ''])
})

test("--worktree builds that moment's files elsewhere, and the conversation's paths lead there", async () => {
  const box = await start()
  const args = ['restore', '--at', box.marked.id, '--agent', 'codex', '--worktree', '../side']
  const side = join(box.home, 'side')
  await box.json([...args, '--dry-run'])
  expect(existsSync(side)).toBe(false)

  const restored = await box.json(args)
  expect([restored.cwd, readFileSync(join(side, 'a.txt'), 'utf8'), readFileSync(box.file, 'utf8')]).toEqual([
    side,
    'one\n',
    'two\n',
  ])
  expect(await box.said(restored)).toContain(`Wrote ${side}/a.txt`)
})

test('a restore that fails takes its new worktree away again', async () => {
  const box = await start()
  box.program('opencode', '#!/bin/sh\nexit 1\n')
  expect(await box.run(['restore', '--agent', 'opencode', '--worktree', '../side'])).toMatchObject({ code: 1 })
  expect([existsSync(join(box.home, 'side')), box.git('worktree', 'list').trim().split('\n').length]).toEqual([
    false,
    1,
  ])
})
