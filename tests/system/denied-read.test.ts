import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { findExecutable } from '../../packages/core/src/environment.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

test('a repository that macOS keeps from the daemon is reported with the remedy, until it is allowed', async () => {
  const box = sandbox()
  const cwd = join(box.home, 'Documents', 'app')
  mkdirSync(cwd, { recursive: true })
  box.git('init', '-q', cwd)
  box.program(
    'git',
    `#!/bin/sh
[ -e "$HOME/allowed" ] && exec ${findExecutable('git', box.env)} "$@"
echo 'fatal: Unable to read current working directory: Operation not permitted' >&2
exit 128
`,
  )
  claudeTranscript(box.home, cwd, { at: () => Date.now() - 86_400_000 }).turn('go', 'done')
  const remedy = /macOS does not let the daemon read .*Documents\/app.*Full Disk Access/s

  expect(await box.run(['doctor'])).toMatchObject({ code: 1, stdout: expect.stringMatching(remedy) })
  expect((await box.json(['checkpoint'], { cwd })).problem).toMatch(remedy)
  expect((await box.run(['list'], { cwd })).stderr).toMatch(/not allowed to read a repository.*handshake doctor/)

  put(join(box.home, 'allowed'), '')
  expect((await box.json(['checkpoint'], { cwd })).problem).toBeNull()
  expect((await box.run(['list'], { cwd })).stderr).toBe('')
  expect((await box.run(['doctor'])).stdout).not.toContain('Full Disk Access')
})
