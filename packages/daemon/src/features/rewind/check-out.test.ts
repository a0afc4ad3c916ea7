import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { rewinding, stateOf } from '../../../../../tests/support/rewinding.ts'
import { scratchFolder } from '../../../../../tests/support/scratch.ts'
import { scratchRepository, script } from '../../../../../tests/support/scratch-repository.ts'
import { requireSnapshot } from '../../history/checkpoints/resolve.ts'
import type { Snapshot } from '../../model/snapshot.ts'
import { putSnapshot } from '../../system/store/snapshots.ts'
import { withoutSecretFiles } from '../transfer/secret-files.ts'
import { rewindTo } from './rewind.ts'

type Repository = ReturnType<typeof scratchRepository>

const stateWithRefs = ({ root, git }: Repository) => ({
  ...stateOf(root),
  head: readFileSync(join(root, '.git/HEAD'), 'utf8'),
  branches: git('for-each-ref', 'refs/heads'),
})

/** Work on `topic`, and a clone on `main` that has its commit but not its branch. */
function twoClones() {
  const there = scratchRepository({ a: 'a\n', b: 'b\n', '.gitignore': '*.log\n' })
  const here = scratchRepository()
  here.git('pull', '-q', there.root, 'main')
  there.git('switch', '-qc', 'topic')
  there.commit({ committed: 'unpushed\n' })
  here.git('fetch', '-q', there.root, 'topic:refs/handshake/kept')
  there.write('a', 'staged\n')
  there.git('add', 'a')
  there.write('a', 'unstaged\n')
  there.write('new', 'untracked\n')
  const { app, mark, rewind } = rewinding(there.root)
  const superseded: Snapshot[] = []

  async function checkOut(change: Partial<Snapshot> = {}, dir = here.root) {
    const marked = await mark()
    const { snapshot } = withoutSecretFiles(app.db, requireSnapshot(app.db, marked))
    const checkpoint = { ...marked, snapshot: await putSnapshot(app.db, { ...snapshot, ...change }) }
    const done = await rewindTo(app, checkpoint, { dir, checkOut: { superseded: () => superseded, command: 'again' } })
    superseded.push(snapshot)
    return done
  }
  return { there, here, checkOut, rewind }
}

type Clones = ReturnType<typeof twoClones>

test.for<[string, (clones: Clones) => unknown]>([
  ['a new branch', () => {}],
  ['a branch that is behind', ({ here }) => here.git('branch', 'topic')],
  ['the branch that is checked out', ({ there }) => there.git('branch', '-M', 'main')],
  ['a detached HEAD there', ({ there }) => there.git('switch', '-q', '--detach')],
  ['a detached HEAD here', ({ here }) => here.git('switch', '-q', '--detach')],
  ['an unborn branch here', ({ here }) => here.git('switch', '-q', '--orphan', 'unborn')],
])('a checkout gives the same HEAD, index and files, and its undo is exact: %s', async ([, arrange]) => {
  const clones = twoClones()
  const { there, here, checkOut, rewind } = clones
  arrange(clones)
  const [before, ran] = [stateWithRefs(here), join(scratchFolder(), 'ran')]
  for (const hook of ['reference-transaction', 'post-checkout', 'post-index-change'])
    script(here.at(`.git/hooks/${hook}`), `test -z "$GIT_NO_LAZY_FETCH" || touch ${ran}`)

  const { undoCheckpoint } = await checkOut()
  const after = stateWithRefs(here)
  expect(after).toEqual({ ...stateWithRefs(there), branches: expect.any(String) })
  expect(here.git('rev-parse', 'HEAD')).toBe(there.git('rev-parse', 'HEAD'))
  expect(await checkOut()).toMatchObject({ changes: [], head: undefined, undoCheckpoint: null })

  const undone = await rewind(undoCheckpoint)
  expect([stateWithRefs(here), undone.warnings]).toEqual([before, []])
  await rewind(undone.undoCheckpoint)
  expect([stateWithRefs(here), existsSync(ran)]).toEqual([after, false])
})

test.for<[string, (clones: Clones) => unknown, Partial<Snapshot>?]>([
  ['work of its own: "b"', ({ here }) => here.write('b', 'mine\n')],
  ['work of its own: "b"', ({ here }) => rmSync(here.at('b'))],
  ['work of its own: "new"', ({ here }) => here.write('new', 'mine\n')],
  ['work of its own: "added"', ({ here }) => [here.write('added', 'mine\n'), here.git('add', '.')]],
  ['"new" is in the way', ({ here }) => [here.write('new', 'mine\n'), here.write('.git/info/exclude', 'new\n')]],
  ['"new/mine"', ({ here }) => here.write('new/mine', 'mine\n')],
  ['have diverged', ({ here }) => [here.git('switch', '-qc', 'topic'), here.commit()]],
  ['is ahead', ({ here }) => [here.git('switch', '-qc', 'topic', 'refs/handshake/kept'), here.commit()]],
  ['is checked out in', ({ here }) => here.git('worktree', 'add', '-qb', 'topic', join(scratchFolder(), 'other'))],
  ['beside topic/old', ({ here }) => here.git('branch', 'topic/old')],
  ['no branch has', ({ here }) => [here.git('switch', '-q', '--detach'), here.commit()]],
  ['rebase is in progress here', ({ here }) => mkdirSync(here.at('.git/rebase-merge'))],
  ['middle of a git merge', () => {}, { operation: 'merge' }],
  ['which this repository does not have', ({ there }) => there.commit()],
  ['without commits', () => {}, { head: null }],
])('a checkout is refused, and changes nothing: %s', async ([reason, arrange, change]) => {
  const clones = twoClones()
  arrange(clones)
  const before = stateWithRefs(clones.here)
  await expect(clones.checkOut(change)).rejects.toThrow(reason)
  expect(stateWithRefs(clones.here)).toEqual(before)
})

test('a name that is no branch name never becomes a ref', async () => {
  const { here, checkOut } = twoClones()
  const before = stateWithRefs(here)
  for (const branch of ['--force', '../../config', 'a b', 'HEAD', '@{-1}', '', 'a//b', 'a\0b', 'refs/heads/main'])
    await expect(checkOut({ branch })).rejects.toThrow('cannot be the name of a branch')
  expect(stateWithRefs(here)).toEqual(before)
})

test('untracked and secret files stay, and what an earlier checkout left is replaced', async () => {
  const { there, here, checkOut } = twoClones()
  here.write('mine', 'mine\n')
  here.write('.env', 'HERE=1\n')
  there.write('.env', 'THERE=1\n')
  expect((await checkOut()).warnings).toEqual([expect.stringContaining('.env (secret)')])

  for (const path of ['new', '.env']) rmSync(there.at(path))
  there.write('a', 'later\n')
  there.git('add', 'a')
  await checkOut()
  expect(here.git('status', '-s').split('\n')).toEqual(['M  a', '?? .env', '?? mine'])
  expect(readFileSync(here.at('.env'), 'utf8')).toBe('HERE=1\n')
})

test('an undo keeps a branch that has gained a commit', async () => {
  const { here, checkOut, rewind } = twoClones()
  const before = stateWithRefs(here)
  const { undoCheckpoint } = await checkOut()
  here.commit()
  const tip = here.git('rev-parse', 'topic')
  await rewind(undoCheckpoint)
  expect(stateWithRefs(here)).toEqual({ ...before, branches: expect.stringContaining(tip) })
})

test('a checkout that stopped before HEAD moved is finished by another, whose undo takes back both', async () => {
  const { there, here, checkOut, rewind } = twoClones()
  const before = stateWithRefs(here)
  writeFileSync(here.at('.git/HEAD.lock'), '')
  await expect(checkOut()).rejects.toMatchObject({ code: 'REWIND_INTERRUPTED' })
  rmSync(here.at('.git/HEAD.lock'))
  // As a kill among the files would have left it.
  rmSync(here.at('new'))
  here.git('reset', '-q')

  const { undoCheckpoint } = await checkOut()
  expect(stateWithRefs(here)).toEqual(stateWithRefs(there))
  await rewind(undoCheckpoint)
  expect(stateWithRefs(here)).toEqual(before)
})
