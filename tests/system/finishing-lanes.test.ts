import { spawnSync } from 'node:child_process'
import { mkdirSync, readFileSync, rmdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { briefPrompt } from '../../packages/daemon/src/model/marks.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { eventually, sandbox } from '../support/sandbox.ts'
import { put, scratchFolder } from '../support/scratch.ts'
import { worktreeAt } from '../support/scratch-repository.ts'

test('a lane goes from its trust dialog, through an exit and a kill, into its target', async () => {
  const box = sandbox()
  box.env.TMUX_TMPDIR = scratchFolder()
  const closePanes = () => void spawnSync('tmux', ['kill-server'], { env: box.env })
  onTestFinished(closePanes)
  box.program('claude', '#!/bin/sh\nexec sleep 120\n')
  const settings = (projects: object) =>
    put(join(box.home, '.claude.json'), JSON.stringify({ hasCompletedOnboarding: true, projects }))
  settings({})
  worktreeAt(box.project).commit({ 'login.js': 'Helo\n' })
  const start = async (name: string) => worktreeAt((await box.json(['new', '-n', name, '-b'])).worktree)
  const login = await start('login')
  const rowOf = async (name: string) => (await box.json(['status'])).find(({ lane }) => lane === name)

  expect(await rowOf('login')).toMatchObject({ urgency: 'waiting', nextAction: 'Answer it: handshake attach login' })
  expect((await box.run(['statusline'])).stdout).toBe('1 waiting\n')
  settings({ [box.project]: { hasTrustDialogAccepted: true } })
  const other = await start('other')
  expect(await rowOf('login')).toMatchObject({ urgency: 'idle', unmerged: null })

  claudeTranscript(box.home, login.root).turn('Mend the greeting', 'Mended.')
  login.commit({ 'test.js': 'test\n' })
  login.write('login.js', 'Hello\n')
  login.write('notes.txt', 'notes\n')
  other.write('login.js', 'Hi\n')
  await box.json(['sync'])
  const diff = await box.json(['diff', 'login', '--base', '--patch'])
  expect(diff).toMatchObject({ commitCount: 1, target: 'main', patch: expect.stringContaining('+Hello') })
  expect(diff.changed.map(({ path }) => path)).toEqual(['login.js', 'notes.txt', 'test.js'])
  expect((await box.run(['status'])).stdout.match(/both change login.js/g)).toHaveLength(1)

  closePanes()
  const exited = { urgency: 'stopped', nextAction: 'handshake merge login', unmerged: { commits: 1, uncommitted: 2 } }
  await eventually(async () => expect(await rowOf('login')).toMatchObject(exited))
  expect((await box.run(['merge', 'login'])).stderr).toMatch(/2 uncommitted files.*--yes/s)
  expect(await box.json(['merge', 'login', '--yes'], { cwd: login.root })).toMatchObject({
    merged: true,
    next: 'handshake kill login --remove-worktree',
  })
  expect(readFileSync(join(box.project, 'notes.txt'), 'utf8')).toBe('notes\n')

  claudeTranscript(box.home, other.root).turn('Greet briefly', 'Done.')
  await box.json(['sync'])
  const { sessionId } = await box.json(['kill', 'other'])
  expect(await box.json(['status'])).toMatchObject([{ lane: 'other', killed: true, overlaps: [] }])
  expect(await box.run(['merge', 'other', '--yes'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('git merge main'),
  })

  claudeTranscript(box.home, other.root).turn(briefPrompt(sessionId, 'brief.md'), 'Carried on.')
  await box.json(['sync'])
  expect(await box.json(['status'])).toMatchObject([
    { urgency: 'idle', lane: null, thread: sessionId },
    { lane: 'other' },
  ])

  other.git('switch', '-qc', 'its-own')
  other.commit()
  const clones = other.git('rev-parse', '--git-path', 'modules')
  mkdirSync(clones)
  expect((await box.run(['kill', 'other', '--remove-worktree'])).stderr).toContain('worktree remove --force')
  rmdirSync(clones)
  const killed = await box.json(['kill', 'other', '--remove-worktree'])
  expect(killed).toMatchObject({ branch: 'its-own', unmerged: { commits: 1 } })
  await box.json(['archive', 'other'])
  expect(await rowOf('other')).toBeUndefined()
})
