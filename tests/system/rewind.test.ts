import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { findExecutable } from '../../packages/core/src/environment.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { stateOf } from '../support/rewinding.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

test('rewind asks first, and after its daemon is killed halfway it can be undone or finished', async () => {
  const t = sandbox()
  // The daemon is this git's parent. It dies once, between writing the files and the index.
  t.program(
    'git',
    `#!/bin/sh
case "$*" in *--refresh*) mkdir "$HOME/killed" 2>/dev/null && kill -9 $PPID && exit 1;; esac
exec ${findExecutable('git', process.env)} "$@"`,
  )
  const file = put(join(t.project, 'a'), 'then')
  claudeTranscript(t.home, t.project).turn('Hello', 'Hi')
  await t.json(['sync'])
  const [{ id }, then] = [await t.json(['checkpoint']), stateOf(t.project)]
  put(file, 'now')
  t.git('add', 'a')
  const now = stateOf(t.project)

  const unasked = await t.run(['rewind', id])
  expect(unasked.stderr).toMatch(/overwrite +a\n.*--yes/s)
  expect(stateOf(t.project)).toEqual(now)

  expect((await t.run(['rewind', id, '--yes'])).stderr).toContain('may have stopped halfway')
  expect(readFileSync(file, 'utf8')).toBe('then')
  const { stdout } = await t.run(['rewind', id, '--dry-run'])
  await t.json(['rewind', /rewind (\w+)` undoes it/.exec(stdout)?.[1] ?? '', '--yes'])
  expect(stateOf(t.project)).toEqual(now)
  expect((await t.run(['rewind', id, '--yes'])).stdout).toMatch(/To undo: handshake rewind \w{8}/)
  expect(stateOf(t.project)).toEqual(then)
})
