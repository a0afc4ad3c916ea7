import { spawnSync } from 'node:child_process'
import { chmodSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { rewinding, stateOf } from '../../../../../tests/support/rewinding.ts'
import { scratchFolder } from '../../../../../tests/support/scratch.ts'
import { scratchRepository } from '../../../../../tests/support/scratch-repository.ts'
import { requireSnapshot } from '../../history/checkpoints/resolve.ts'
import { foldersAbove } from '../../model/snapshot.ts'
import { makeWayTo, statsOf } from './disk.ts'
import { planWorktree } from './worktree.ts'

const path = fc.constantFrom('a', 'a/b', 'd', 'd/e', 'd/e/f', '-sp ace', 'new\nline', ':(é)*"\\')
const bytes = fc.oneof(fc.constantFrom('', 'one\n', 'one\r\ntwo\r\n', 'mixed\r\n\n'), fc.uint8Array())
const step = fc.oneof(
  { weight: 3, arbitrary: fc.record({ path, bytes, mode: fc.constantFrom(0o644, 0o755) }) },
  fc.record({ path, link: fc.constantFrom('a', 'd', 'nowhere') }),
  fc.record({ path }),
  {
    weight: 5,
    arbitrary: fc.oneof(
      path.chain((to) =>
        fc.constantFrom(
          ['add', '--', to],
          ['add', '-N', '--', to],
          ['rm', '-rf', '--cached', '--', to],
          ['mv', '--', 'a', to],
        ),
      ),
      fc.constantFrom(['add', '-A'], ['commit', '-m', 'Staged'], ['reset', '--hard'], ['stash'], ['stash', 'pop']),
    ),
  },
)
const steps = fc.array(step, { minLength: 4, maxLength: 14 })
type Steps = typeof steps extends fc.Arbitrary<infer Value> ? Value : never

function play(root: string, script: Steps) {
  for (const each of script) {
    // Many of these commands make no sense where they come, and git says so.
    if (!('path' in each)) spawnSync('git', ['--literal-pathspecs', ...each], { cwd: root })
    else {
      const blocking = foldersAbove(each.path).find((folder) => statsOf(root, folder)?.isDirectory() === false)
      rmSync(join(root, blocking ?? each.path), { recursive: true, force: true })
      if ('link' in each) symlinkSync(each.link, makeWayTo(root, each.path))
      if ('bytes' in each) {
        writeFileSync(makeWayTo(root, each.path), each.bytes)
        chmodSync(join(root, each.path), each.mode)
      }
    }
  }
}

test('any state comes back after any wreck, and so does the wreck', { timeout: 120_000 }, async () => {
  const property = fc.asyncProperty(fc.boolean(), steps, steps, async (hasCommit, work, wreck) => {
    const { root, git } = scratchRepository(hasCommit ? { a: 'a\n', 'd/e': 'e\n', '-sp ace': '' } : {})
    const { app, mark, rewind } = rewinding(root)
    const unstaged = (tree = root) => git('-C', tree, 'diff', '--name-status', '--no-renames')
    play(root, work)
    const checkpoint = await mark()
    const then = [stateOf(root), unstaged()]
    play(root, wreck)
    const wrecked = [stateOf(root), unstaged()]
    const refs = git('for-each-ref')

    const { undoCheckpoint } = await rewind(checkpoint)
    expect([stateOf(root), unstaged()]).toEqual(then)
    await rewind(undoCheckpoint)
    if (hasCommit) {
      const place = { repository: root, path: scratchFolder() }
      await (await planWorktree(app, requireSnapshot(app.db, checkpoint), place)).build()
      expect([stateOf(place.path), unstaged(place.path)]).toEqual(then)
    }
    expect([stateOf(root), unstaged()]).toEqual(wrecked)
    expect(git('for-each-ref')).toBe(refs)
  })
  await fc.assert(property, { seed: 4, numRuns: 12, endOnFailure: true })
})
