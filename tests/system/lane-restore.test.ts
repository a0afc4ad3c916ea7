import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { findExecutable } from '../../packages/core/src/environment.ts'
import { errandCommand } from '../../packages/daemon/src/features/lanes/login-shell.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { lanes, STAND_IN } from '../support/lanes.ts'
import { put } from '../support/scratch.ts'

test("an ended lane's session carries on under its name and in its worktree, or else stays where it was", async () => {
  const box = lanes()
  const { worktree } = await box.json(['new', '-n', 'login', '-b'])
  const transcript = claudeTranscript(box.home, worktree)
  transcript.turn('Mend the greeting', 'Mended.')
  await box.json(['sync'])
  const again = ['restore', 'login', 'claude', '--lane']
  expect((await box.run(again)).stderr).toContain('already runs in the lane login')
  const { sessionId } = await box.json(['kill', 'login'])

  box.program('claude', '#!/bin/sh\necho "Not signed in"\nexit 3\n')
  expect((await box.run(again)).stderr).toContain('Not signed in')
  expect(box.tmuxSessions()).toBe('')

  box.program('claude', STAND_IN)
  expect(await box.json(again)).toMatchObject({ mode: 'resumed', lane: { name: 'login' } })
  expect(await box.started()).toMatchObject({ cwd: worktree, args: ['--resume', transcript.id] })
  expect(await box.json(['kill', 'login', '--remove-worktree'])).toMatchObject({ sessionId, worktreeRemoved: true })
})

test("the page's lane gets the login shell's keys, and opens the copy that was already written", async () => {
  const box = lanes()
  box.env.SHELL = findExecutable('bash', box.env)
  const profile = (rest: string) => put(join(box.home, '.bash_profile'), `PATH='${box.env.PATH}'\n${rest}\n`)
  box.program(
    'pi',
    STAND_IN.replace('const { argv', "if (process.argv[2] === '--version') process.exit()\nconst { argv"),
  )
  const transcript = claudeTranscript(box.home, box.project)
  transcript.turn('Mend the greeting', 'Mended.')
  const start = async (input = {}) =>
    (await box.http('/api/v1/start-lane', { session: transcript.id, agent: 'pi', ...input })).json()
  const copy = await box.json(['restore', transcript.id, 'pi'])

  profile('echo "Needs a terminal"; exit 7')
  expect((await start()).error.message).toMatch(/exit code 7.*Needs a terminal/)
  profile('echo Welcome; export API_KEY=from-profile')
  expect((await start({ name: '$(touch planted)' })).error.message).toContain('"$(touch planted)" cannot name a lane')
  expect((await start({ env: {} })).error.code).toBe('INVALID_REQUEST')

  const started = await start({ name: 'greeting' })
  expect(started).toMatchObject({ lane: { name: 'greeting' }, restored: { nativeId: copy.nativeId } })
  const { cwd, env } = await box.started()
  expect([cwd, env.API_KEY, env.HANDSHAKE_ERRAND]).toEqual([box.project, 'from-profile', undefined])
  const killed = await box.json(['kill', 'greeting'])
  expect(killed.sessionId).toBe(started.restored.source.id)
  expect(readFileSync(killed.handoff, 'utf8')).toContain('Mend the greeting')
})

test('only under the login service does a lane start in a systemd scope', () => {
  const box = lanes()
  box.program('systemd-run')
  const under = (unit: string) =>
    errandCommand(['handshake'], box.env, `0::/user.slice/user@1000.service/app.slice/${unit}\n`)
  expect(under('handshake.service').slice(0, 3)).toEqual([join(box.home, 'bin/systemd-run'), '--user', '--scope'])
  expect(under('terminal.scope')[0]).toBe('handshake')
})
