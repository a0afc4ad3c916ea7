import { execFileSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { cleanEnvironment, put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { isUntouchedSince } from './untouched.ts'

test('an edit, a deletion, staging, a branch and a commit each show', async () => {
  const home = scratchFolder()
  const file = put(join(home, 'app/src/deep/a.txt'), 'one')
  const root = join(home, 'app')
  const git = (...args: string[]) => execFileSync('git', args, { cwd: root, env: cleanEnvironment(home) })
  git('init', '-q')
  git('commit', '--allow-empty', '-m', 'root')
  for (const change of [
    () => put(file, 'two'),
    () => git('add', '.'),
    () => git('switch', '-qc', 'other'),
    () => git('commit', '-m', 'more'),
    () => git('reset', '--soft', 'HEAD~'),
    () => rmSync(file),
  ]) {
    // Longer than the tick that it allows for.
    await setTimeout(30)
    const time = Date.now()
    expect(isUntouchedSince(root, time)).toBe(true)
    change()
    expect(isUntouchedSince(root, time), `${change}`).toBe(false)
  }
})
