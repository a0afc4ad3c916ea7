import { existsSync, readFileSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratchFolder } from '../../../../tests/support/scratch.ts'
import { listing, scratchRepository, script, worktreeAt } from '../../../../tests/support/scratch-repository.ts'
import { applyMerge } from './apply.ts'
import { isSamePlan, planMerge } from './plan.ts'
import { largeFiles } from './source.ts'

const LINES = '1\n2\n3\n4\n5\n6\n7\n8\n9\n'

/** A lane with a commit, a staged, an unstaged, an untracked and an ignored file, and a target that has moved on. */
function diverged() {
  const main = scratchRepository({ 'a.txt': LINES, '.gitignore': '.env\n' })
  const worktree = join(scratchFolder(), 'login')
  main.git('worktree', 'add', '-q', '-b', 'login', worktree)
  const lane = worktreeAt(worktree)
  lane.commit({ 'committed.txt': 'c\n' })
  lane.write('staged.txt', 's\n')
  lane.git('add', 'staged.txt')
  lane.write('a.txt', LINES.replace('1', 'one'))
  lane.write('new/untracked é.txt', 'u\n')
  lane.write('.env', 'KEY=1\n')
  main.commit({ 'a.txt': LINES.replace('9', 'nine') })

  const env = { ...process.env }
  const work = { lane: 'login', reference: 'login', laneBranch: 'login', target: 'main', project: main.root, worktree }
  const plan = () => planMerge({ lane: work, into: undefined, env, scratch: scratchFolder() })
  const merge = async () => applyMerge(await plan(), 'Finish login', scratchFolder())
  const state = () =>
    [main, lane].map(({ root, git }) => [
      listing(root),
      git('for-each-ref'),
      git('ls-files', '--stage'),
      existsSync(join(git('rev-parse', '--absolute-git-dir'), 'MERGE_HEAD')),
    ])
  return { main, lane, env, plan, merge, state }
}
type Scene = ReturnType<typeof diverged>

const hook =
  (name: string) =>
  ({ main }: Scene) =>
    script(main.at(`.git/hooks/${name}`), 'echo lint failed; exit 1')

/** Before 2.38, merge-tree took three trees and no options. */
function withOldGit({ env }: Scene) {
  const bin = scratchFolder()
  script(join(bin, 'git'), `[ "$1" = merge-tree ] && exit 129\nPATH='${env.PATH}' exec git "$@"`)
  env.PATH = `${bin}:${env.PATH}`
}
const conflict = ({ main }: Scene) => main.commit({ 'a.txt': LINES.replace('1', 'uno') })

test.for([
  ['git', () => {}],
  ['an old git', withOldGit],
] as const)('with %s, all the work arrives but the ignored file, and only once', async ([, prepare]) => {
  const scene = diverged()
  const { main, lane, plan, merge } = scene
  prepare(scene)
  const { changed, tree } = await plan()
  expect(changed.map(({ path }) => path)).toEqual(['a.txt', 'committed.txt', 'new/untracked é.txt', 'staged.txt'])
  expect(await merge()).toBe(main.git('rev-parse', 'HEAD'))
  expect(main.git('rev-parse', 'HEAD^{tree}')).toBe(tree)
  expect(readFileSync(main.at('a.txt'), 'utf8')).toBe(LINES.replace('1', 'one').replace('9', 'nine'))
  expect([main.git('status', '-s', '--ignored'), lane.git('status', '-s', '--ignored')]).toEqual(['', '!! .env'])
  expect(await plan()).toBeUndefined()

  lane.write('more.txt', '')
  await merge()
  expect(existsSync(main.at('more.txt'))).toBe(true)
})

const obstacles: Record<string, [(scene: Scene) => unknown, RegExp]> = {
  'a conflict': [conflict, /conflicts with main in:\n {2}a.txt$/],
  'a conflict in an old git': [(scene) => [conflict(scene), withOldGit(scene)], /conflicts with main in:\n {2}a.txt$/],
  'a dirty target': [({ main }) => main.write('.gitignore', ''), /is dirty/],
  'an ignored file in the way': [
    ({ main }) => [main.write('.git/info/exclude', 'committed.txt'), main.write('committed.txt', 'mine')],
    /would overwrite.*\n {2}committed.txt$/,
  ],
  'a file where a folder goes': [({ main }) => main.write('new', 'mine'), /would overwrite.*\n {2}new$/],
  "a secret that the lane no longer ignores, and that a conflict's remedy would commit": [
    (scene) => [conflict(scene), scene.lane.write('.gitignore', '')],
    /git ignores.*\n {2}.env$/,
  ],
  'a repository inside the lane': [({ lane }) => scratchRepository({ x: '' }, lane.at('inner')), /leave behind/],
  'a target on another branch': [({ main }) => main.git('switch', '-qc', 'dev'), /not checked out.* on dev/],
  'a target in a merge': [({ main }) => main.git('merge', '--no-commit', 'login'), /middle of a git merge/],
  'a lane that left its branch': [
    ({ lane }) => lane.git('switch', '-q', '--detach', 'HEAD~'),
    /left the lane's branch/,
  ],
  'merge.ff=only': [({ main }) => main.git('config', 'merge.ff', 'only'), /merge.ff/],
  'no identity': [({ env }) => Object.assign(env, { GIT_AUTHOR_NAME: '' }), /who you are/],
  'a pre-commit hook': [hook('pre-commit'), /lint failed/],
  'a pre-merge-commit hook': [hook('pre-merge-commit'), /lint failed/],
  'an interrupted hook': [({ main }) => script(main.at('.git/hooks/pre-merge-commit'), 'kill -INT $PPID'), /SIGINT/],
  'a signature that fails': [
    ({ main, lane }) => [
      lane.commit(),
      main.git('config', 'commit.gpgSign', 'true'),
      main.git('config', 'gpg.program', 'false'),
    ],
    /failed to sign/,
  ],
}

test.for(Object.entries(obstacles))('%s changes nothing', async ([, [prepare, message]]) => {
  const scene = diverged()
  prepare(scene)
  const before = scene.state()
  await expect(scene.merge()).rejects.toMatchObject({
    message: expect.stringMatching(message),
    remedy: expect.stringContaining('Nothing was changed.'),
  })
  expect(scene.state()).toEqual(before)
})

test("a submodule's commit has to be pushed first, and then the target's older checkout of it is no obstacle", async () => {
  const { main, lane, merge } = diverged()
  const upstream = scratchRepository({ x: '' })
  main.git('clone', '-q', upstream.root, 'lib')
  main.commit()
  lane.commit()
  lane.git('merge', '-q', '--no-edit', 'main')
  lane.git('clone', '-q', upstream.root, 'lib')
  const lib = worktreeAt(lane.at('lib'))
  lib.commit({ y: '' })
  await expect(merge()).rejects.toThrow(/leave behind:\n {2}lib$/)
  lib.git('push', '-q', 'origin', 'HEAD:refs/heads/next')
  await merge()
  lane.write('more.txt', '')
  await merge()
  expect([main.git('status', '-s'), existsSync(main.at('more.txt'))]).toEqual(['M lib', true])
})

test('a large new file is pointed out', async () => {
  const { lane, plan } = diverged()
  truncateSync(lane.write('dump.bin', ''), 10_000_000)
  expect(largeFiles((await plan()).source)).toEqual([{ path: 'dump.bin', bytes: 10_000_000 }])
})

test('a preview no longer holds once a file has changed', async () => {
  const { lane, plan } = diverged()
  const previewed = await plan()
  expect(isSamePlan(previewed, await plan())).toBe(true)
  lane.write('staged.txt', 'later\n')
  expect(isSamePlan(previewed, await plan())).toBe(false)
})
