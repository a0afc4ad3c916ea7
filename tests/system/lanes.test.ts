import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { isAlive } from '../../packages/core/src/daemon-process.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { AWKWARD, lanes, NOTHING } from '../support/lanes.ts'
import { eventually, HANDSHAKE } from '../support/sandbox.ts'
import { put, scratchFolder } from '../support/scratch.ts'

test("the agent gets the caller's environment, its prompt as it is, and a normal checkout", async () => {
  const box = lanes()
  box.git('config', 'filter.mark.smudge', 'sed s/Helo/Smudged/')
  box.git('config', 'filter.mark.clean', 'sed s/Smudged/Helo/')
  put(join(box.project, '.git/info/attributes'), '*.js filter=mark\n')
  box.tmux('new-session', '-d', '-s', 'mine', ';', 'set-environment', '-g', 'STALE', 'yes')
  await box.json(['sync'])

  const prompt = `${AWKWARD}\n${'long '.repeat(5000)};`
  const args = ['new', '--mode', 'planner', '-w', 'plan/auth-redesign', '-b', '-t', 'claude', '--prompt', prompt]
  const lane = await box.json(args, { env: { API_KEY: 'only-here', CLAUDECODE: '1' } })
  const worktree = `${box.project}.worktrees/plan-auth-redesign`
  expect(lane).toMatchObject({ name: 'auth-redesign', branch: 'plan/auth-redesign', worktree, tags: ['planner'] })
  expect(readFileSync(join(worktree, 'login.js'), 'utf8')).toBe('Smudged\n')

  const { env, cwd, args: received, pid } = await box.started()
  expect([cwd, received.at(-1), env.API_KEY]).toEqual([worktree, prompt, 'only-here'])
  expect([env.STALE, env.CLAUDECODE]).toEqual([undefined, undefined])
  expect(box.tmux('list-panes', '-a', '-F', '#{pane_start_command}')).not.toMatch(/only-here|planted/)

  expect(await box.json(['kill', 'auth-redesign', '--remove-worktree'])).toMatchObject({ worktreeRemoved: true })
  expect([isAlive(pid), existsSync(worktree), box.tmuxSessions()]).toEqual([false, false, 'mine'])
  expect(box.git('branch')).toContain('plan/auth-redesign')
})

test('kill refuses a dirty worktree before it stops anything, and saves the work before it does', async () => {
  const box = lanes()
  const { worktree } = await box.json(['new', '-n', 'login', '--mode', 'feature-lane'], { env: { STUBBORN: '1' } })
  const { pid } = await box.started()
  const [inside, outside] = [claudeTranscript(box.home, worktree), claudeTranscript(box.home, box.project)]
  inside.turn('Mend the greeting', 'Mended.')
  outside.turn('Something else', 'Done.')
  put(join(worktree, 'notes.txt'), 'unsaved\n')
  await box.json(['sync'])

  expect(await box.run(['kill', outside.id])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not in a lane'),
  })
  const refused = await box.run(['kill', 'login', '--remove-worktree'])
  expect([refused.code, isAlive(pid)]).toEqual([1, true])
  expect(refused.stderr).toContain('uncommitted')

  const killed = await box.json(['kill', 'login'])
  await eventually(() => expect(isAlive(pid)).toBe(false))
  expect(readFileSync(killed.handoff, 'utf8')).toContain('Mend the greeting')
  expect(readFileSync(killed.journal, 'utf8')).toMatch(/handshake: Started.*\n.*handshake: Killed/)
  expect((await box.json(['show', 'login'])).session).toMatchObject({ nativeId: inside.id, status: 'stopped' })
  rmSync(join(worktree, 'notes.txt'))
  await box.json(['rewind', killed.checkpoint, '--yes'])
  expect(readFileSync(join(worktree, 'notes.txt'), 'utf8')).toBe('unsaved\n')

  await box.json(['forget', 'login', '--yes'])
  expect(readdirSync(join(box.home, '.handshake/handoffs'))).toEqual([])
  expect(await box.json(['new', '-w', 'feat/login'])).toMatchObject({ name: 'login', worktree })
  expect((await box.run(['new', '-n', 'login'])).stderr).toContain('already a lane named login')
})

test('a failed or dry new leaves nothing behind', async () => {
  const box = lanes()
  const fails = async (args: string[], words: string, env = {}) => {
    const { code, stderr } = await box.run(['new', ...args], { env })
    expect(stderr).toContain(words)
    expect(code).not.toBe(0)
    expect(box.leftovers()).toEqual(NOTHING)
  }
  const mode = ['-n', 'x', '--mode', 'implementer']
  expect(await box.json(['new', ...mode, '--dry-run'])).toMatchObject({ branch: 'impl/x', tmux: null })
  await fails(mode, 'tmux, which is not on PATH', { PATH: join(box.home, 'bin') })
  await fails([...mode, '-t', 'codex'], 'codex, which is not on PATH')
  await fails(['-n', 'a;b'], 'cannot name a lane')
  await fails(['-n', 'x', '--worktree=-f', '-b'], 'cannot name a git branch')
  await fails(['-w', 'absent'], 'Add -b')
  box.program('claude', '#!/bin/sh\necho "Not signed in"\nexit 3\n')
  await fails(mode, 'Not signed in')
  box.program('../app/.git/hooks/post-checkout', '#!/bin/sh\necho "Hook says no" >&2\nexit 1\n')
  await fails(mode, 'Hook says no')
})

test('a tool that takes keys has its prompt typed as it is', async () => {
  const box = lanes()
  const profile = '[tool]\nname = "typist"\ncommand = "claude"\ninput_mode = "keys"\nsend_keys_delay = 0.1\n'
  put(join(box.home, '.handshake/tools/typist.toml'), profile)
  expect(await box.json(['new', '-t', 'typist', `--prompt=-${AWKWARD}`])).toMatchObject({ worktree: null })
  await eventually(() => expect(readFileSync(join(box.home, 'typed'), 'utf8')).toBe(`-${AWKWARD}\n`))
})

test('attach joins a lane from another terminal, and switches to one from inside its tmux', async () => {
  const box = lanes()
  const [first, second] = [await box.json(['new', '-n', 'v1.2']), await box.json(['new', '-n', 'second'])]
  const watched = () => box.tmux('list-clients', '-F', '#{session_name}')
  const outer = ['-S', join(scratchFolder(), 's')]
  onTestFinished(() => void box.tmux(...outer, 'kill-server'))

  box.tmux(...outer, 'new-session', '-d', process.execPath, HANDSHAKE, 'attach', 'v1.2')
  await eventually(() => expect(watched()).toBe(first.tmux.session))
  box.tmux('new-window', '-t', first.tmux.session, process.execPath, HANDSHAKE, 'attach', 'second')
  await eventually(() => expect(watched()).toBe(second.tmux.session))

  await box.json(['kill', 'second'])
  expect((await box.run(['attach', 'second'])).stderr).toContain('is not running')
})
