import {
  chmodSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { rewinding, stateOf } from '../../../../../tests/support/rewinding.ts'
import { scratchFolder } from '../../../../../tests/support/scratch.ts'
import { listing, scratchRepository, script } from '../../../../../tests/support/scratch-repository.ts'
import { requireSnapshot } from '../../history/checkpoints/resolve.ts'
import type { ChangedPath } from '../../model/snapshot.ts'
import { locationOf } from '../../system/git/worktree-file.ts'
import { putBlob } from '../../system/store/blobs.ts'
import { checkpointsOf } from '../../system/store/checkpoints.ts'
import { updateSession } from '../../system/store/sessions.ts'
import { putSnapshot } from '../../system/store/snapshots.ts'
import { rewindTo } from './rewind.ts'
import { planWorktree } from './worktree.ts'

function setUp(files: Record<string, string> = { a: 'a\n' }, limits = {}) {
  const repo = scratchRepository(files)
  const tools = rewinding(repo.root, limits)
  const read = (path: string) => readFileSync(repo.at(path), 'utf8')
  async function expectRefusal(checkpoint: Parameters<typeof tools.rewind>[0], cause: RegExp) {
    const before = stateOf(repo.root)
    await expect(tools.rewind(checkpoint)).rejects.toThrow(cause)
    expect(stateOf(repo.root)).toEqual(before)
  }
  return { ...repo, ...tools, read, expectRefusal, state: () => stateOf(repo.root) }
}

test('a conflict, an intent, a name that is not UTF-8 and collected staged bytes all come back', async () => {
  const t = setUp()
  t.git('checkout', '-qb', 'side')
  t.commit({ a: 'side\n' })
  t.git('checkout', '-q', 'main')
  t.commit({ a: 'main\n' })
  expect(() => t.git('merge', 'side')).toThrow()
  writeFileSync(locationOf(t.root, 'caf\udce9'), 'staged')
  t.git('add', 'caf*')
  t.write('intended', 'soon')
  t.git('add', '-N', 'intended')
  const [checkpoint, then] = [await t.mark(), t.state()]
  t.git('reset', '--hard')
  t.git('gc', '--prune=now')

  expect((await t.rewind(checkpoint)).warnings).toEqual([expect.stringContaining('merge')])
  expect(t.state()).toEqual(then)
  expect(() => t.git('fsck')).not.toThrow()
})

test('a dry run changes nothing, and warns of an agent at work', async () => {
  const t = setUp()
  const checkpoint = await t.mark()
  t.write('a', 'edited')
  updateSession(t.app.db, { ...t.session, project: t.root })
  t.app.db.run("UPDATE sessions SET status = 'running', message_count = 1")
  const before = [listing(t.root), listing(t.at('.git'))]

  expect(await rewindTo(t.app, checkpoint, { dryRun: true })).toMatchObject({
    changes: [{ path: 'a', action: 'overwrite' }],
    warnings: [expect.stringContaining('is running')],
    undoCheckpoint: null,
  })
  expect([listing(t.root), listing(t.at('.git'))]).toEqual(before)
})

test('files ignored only then or only now are kept, and the undo removes one that the rewind made', async () => {
  const t = setUp({ '.gitignore': 'then/\n' })
  t.write('made.now', 'untracked then')
  const checkpoint = await t.mark()
  rmSync(t.at('made.now'))
  t.write('.gitignore', '*.now\n')
  t.write('then/:key', '1')
  t.write('key.now', '2')
  const before = t.state()
  const { undoCheckpoint } = await t.rewind(checkpoint)

  expect(['then/:key', 'key.now', 'made.now'].map(t.read)).toEqual(['1', '2', 'untracked then'])
  await t.rewind(undoCheckpoint)
  expect(t.state()).toEqual(before)
})

test.each(['out', 'out/inside.log'])('the ignored file %s is not replaced', async (path) => {
  const t = setUp()
  t.write('out', 'then')
  const checkpoint = await t.mark()
  rmSync(t.at('out'))
  t.write('.gitignore', `${path}\n`)
  t.write(path, 'precious')
  await t.expectRefusal(checkpoint, /ignored/)
})

test('what the checkpoint did not store is left alone, and what the undo cannot store is not replaced', async () => {
  const t = setUp(undefined, { maxFileBytes: 10, maxFiles: 3 })
  t.write('big', 'x'.repeat(11))
  for (const name of 'abcd') t.write(`many/${name}`, name)
  const checkpoint = await t.mark()
  t.write('big', 'small')
  rmSync(t.at('many/a'))
  rmSync(t.at('many/b'))

  expect((await t.rewind(checkpoint)).leftAlone.map(({ path }) => path)).toEqual(['big', 'many/c', 'many/d'])
  t.write('a', 'y'.repeat(11))
  await t.expectRefusal(checkpoint, /"a" cannot be saved first/)
})

test("clean files follow the commit's attributes, and the undo keeps bytes that a checkout would not give", async () => {
  const t = setUp({ '.gitattributes': '*.txt eol=crlf\n', 'a.txt': 'one\r\n' })
  const checkpoint = await t.mark()
  t.commit({ '.gitattributes': '*.txt eol=lf\n', 'a.txt': 'two\r\n' })
  chmodSync(t.at('a.txt'), 0o600)
  const before = t.state()
  const { undoCheckpoint } = await t.rewind(checkpoint)

  expect(t.read('a.txt')).toBe('one\r\n')
  await t.rewind(undoCheckpoint)
  expect(t.state()).toEqual(before)
})

test('LFS files come from the local store, and no filter is ever run', async () => {
  const t = setUp()
  const hash = await putBlob(t.app.db, Buffer.from('large'))
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${hash}\nsize 5\n`
  t.commit({ '.gitattributes': 'big filter=lfs\nsecret filter=crypt\n', big: pointer, secret: 'cipher' })
  const checkpoint = await t.mark()
  const ran = join(scratchFolder(), 'ran')
  const filter = script(join(scratchFolder(), 'filter'), `touch ${ran}; cat`)
  for (const name of ['lfs', 'crypt']) t.git('config', `filter.${name}.smudge`, filter)
  const place = { repository: t.root, path: join(scratchFolder(), 'new') }

  t.write('big', 'edited')
  await t.expectRefusal(checkpoint, /Git LFS/)
  t.write(`.git/lfs/objects/${hash.slice(0, 2)}/${hash.slice(2, 4)}/${hash}`, 'large')
  await t.rewind(checkpoint)
  expect(t.read('big')).toBe('large')
  t.write('secret', 'edited')
  await t.expectRefusal(checkpoint, /git filter/)
  await expect(planWorktree(t.app, requireSnapshot(t.app.db, checkpoint), place)).rejects.toThrow(/git filter/)
  t.git('config', '--remove-section', 'filter.crypt')
  await (await planWorktree(t.app, requireSnapshot(t.app.db, checkpoint), place)).build()
  expect(readFileSync(join(place.path, 'big'), 'utf8')).toBe('large')
  expect(existsSync(ran)).toBe(false)
})

test.each(['--sparse-index', '--no-sparse-index'])(
  'a sparse checkout (%s) rewinds inside its cone only',
  async (flag) => {
    const t = setUp({ 'in/a': '1', 'out/b': '1' })
    const early = await t.mark()
    t.commit({ 'out/b': '2' })
    t.git('sparse-checkout', 'set', '--cone', flag, 'in')
    const [checkpoint, then] = [await t.mark(), t.state()]
    t.write('in/a', 'edited')

    await t.expectRefusal(early, /sparse checkout/)
    await t.rewind(checkpoint)
    expect(t.state()).toEqual(then)
  },
)

test('a submodule gets its index entry back and is not entered', async () => {
  const t = setUp()
  const inner = scratchRepository({ x: '1' }, t.at('sub'))
  t.commit()
  const [checkpoint, { index }] = [await t.mark(), t.state()]
  inner.commit({ x: '2' })
  t.git('add', 'sub')

  expect((await t.rewind(checkpoint)).leftAlone).toEqual([{ path: 'sub', reason: 'repository' }])
  expect([t.state().index, t.read('sub/x')]).toEqual([index, '2'])
})

test('a folder that became a looping symlink, which git status overlooks, comes back either way', async () => {
  const t = setUp({ 'd/e': '1' })
  const [checkpoint, then] = [await t.mark(), t.state()]
  rmSync(t.at('d'), { recursive: true })
  symlinkSync('d', t.at('d'))
  const looped = t.state()
  const { undoCheckpoint } = await t.rewind(checkpoint)

  expect(t.state()).toEqual(then)
  await t.rewind(undoCheckpoint)
  expect(t.state()).toEqual(looped)
})

test('files of a tracked folder that has become a repository are not deleted', async () => {
  const t = setUp()
  const checkpoint = await t.mark()
  t.commit({ 'lib/x': 'x' })
  t.git('init', '-q', 'lib')
  const before = t.state()

  const { leftAlone, undoCheckpoint } = await t.rewind(checkpoint)
  expect(leftAlone).toEqual([{ path: 'lib/x', reason: 'repository' }])
  expect(t.read('lib/x')).toBe('x')
  await t.rewind(undoCheckpoint)
  expect(t.state()).toEqual(before)
})

test('a rewind that is interrupted twice still names the checkpoint from before the first write', async () => {
  const t = setUp({ a: 'a', b: 'b' })
  const checkpoint = await t.mark()
  t.write('a', 'mine')
  t.write('b', 'mine')
  const { connection } = t.app.db
  connection.function('meddle', () => t.write('b', `${t.read('b')}!`))
  connection.exec('CREATE TEMP TRIGGER meddling AFTER INSERT ON checkpoints BEGIN SELECT meddle(); END')
  await expect(t.rewind(checkpoint)).rejects.toThrow('stopped halfway')
  await expect(t.rewind(checkpoint)).rejects.toThrow('stopped halfway')
  connection.exec('DROP TRIGGER meddling')

  const { warnings } = await rewindTo(t.app, checkpoint, { dryRun: true })
  await t.rewind(/(\w+)` undoes it/.exec(warnings.join())?.[1] ?? null)
  expect([t.read('a'), t.read('b')]).toEqual(['mine', 'mine'])
})

test.each([{ maxFileBytes: 5 }, { maxFiles: 1 }])(
  'a rewind that brings back more than %o allows says beforehand how to undo it',
  async (limits) => {
    const t = setUp({ a: 'earlier a', b: 'earlier b', c: 'c' }, limits)
    const checkpoint = await t.mark()
    t.commit({ a: 'later a', b: 'later b' })
    t.write('c', 'mine')
    const before = t.state()

    expect((await rewindTo(t.app, checkpoint, { dryRun: true })).warnings.join()).toContain('`git stash`')
    const { undoCheckpoint } = await t.rewind(checkpoint)
    t.git('stash')
    await t.rewind(undoCheckpoint)
    expect(t.state()).toEqual(before)
  },
)

test('a vanished base commit is named', async () => {
  const t = setUp()
  const checkpoint = await t.mark()
  t.git('commit', '--amend', '-m', 'Other')
  t.git('reflog', 'expire', '--expire=now', '--all')
  t.git('gc', '--prune=now')
  await t.expectRefusal(checkpoint, /base commit .* no longer exists/)
})

test('no path leads out of the tree or into .git', async () => {
  const t = setUp()
  const outside = scratchFolder()
  symlinkSync(outside, t.at('committed'))
  t.commit()
  const checkpoint = await t.mark()
  const content = { size: outside.length, hash: await putBlob(t.app.db, Buffer.from(outside)) }
  const untracked = { inHead: false, index: { kind: 'unchanged' } } as const
  const link: ChangedPath = { ...untracked, path: 'made', worktree: { kind: 'symlink', content } }
  const paths = ['../x', `${outside}/x`, 'b/../../x', '\udc2e\udc2e/x', 'committed/x', 'made/x', '', 'b\0']
  for (const path of [
    ...paths,
    ...['.git', 'b/.GIT', '.g\u200cit', 'GIT~1', '.git. ', '.git::$I'].map((name) => `${name}/x`),
  ]) {
    const changes: ChangedPath[] = [link, { ...untracked, path, worktree: { kind: 'file', mode: 0o644, content } }]
    const snapshot = await putSnapshot(t.app.db, { ...requireSnapshot(t.app.db, checkpoint), changes })
    await t.expectRefusal({ ...checkpoint, snapshot }, /Nothing was changed/)
  }
  expect(readdirSync(outside)).toEqual([])
})

test.each(['finished', 'undone'])('a rewind that stopped halfway can be %s', async (way) => {
  const t = setUp({ a: '1', b: '1' })
  const [checkpoint, then] = [await t.mark(), t.state()]
  t.commit({ a: '2', b: '2', c: '2' })
  const before = t.state()
  const folder = scratchFolder()
  script(join(folder, 'git'), `case "$*" in *--refresh*) kill -9 $$;; esac\nPATH='${process.env.PATH}' exec git "$@"`)
  const env = { ...process.env, PATH: `${folder}:${process.env.PATH}` }
  await expect(rewindTo({ ...t.app, env }, checkpoint)).rejects.toMatchObject({ code: 'REWIND_INTERRUPTED' })
  // As if killed between taking the index's lock and renaming it.
  linkSync(t.write('.git/handshake-rewind/index', 'next'), t.at('.git/index.lock'))
  const undo = checkpointsOf(t.app.db, t.session.id)[0]?.id ?? ''
  const { warnings } = await t.rewind(way === 'finished' ? checkpoint : undo)

  expect(warnings[0]).toContain(`handshake rewind ${undo}`)
  expect(t.state()).toEqual(way === 'finished' ? then : before)
  expect(readdirSync(t.at('.git')).filter((name) => /handshake|lock/.test(name))).toEqual([])
})

test("git's own lock is respected", async () => {
  const t = setUp()
  const checkpoint = await t.mark()
  t.write('a', 'edited')
  t.write('.git/index.lock', '')
  await t.expectRefusal(checkpoint, /index\.lock/)
})

test('a linked worktree is rewound by itself, also to a checkpoint from elsewhere', async () => {
  const t = setUp()
  t.write('new', 'untracked')
  const [checkpoint, then] = [await t.mark(), t.state()]
  const dir = join(scratchFolder(), 'linked')
  t.git('worktree', 'add', '--detach', dir)
  t.write('a', 'stays')
  await rewindTo(t.app, checkpoint, { dir })
  expect([stateOf(dir), t.read('a')]).toEqual([then, 'stays'])
})

test('a new worktree needs a vacant path, and leaves nothing behind when it fails or is removed', async () => {
  const t = setUp()
  t.write('new', 'untracked')
  const snapshot = requireSnapshot(t.app.db, await t.mark())
  const parent = scratchFolder()
  const plan = (path: string, from = snapshot) => planWorktree(t.app, from, { repository: t.root, path })
  await expect(plan(t.root)).rejects.toThrow(/not an empty folder/)
  await expect(plan(parent, { ...snapshot, head: null })).rejects.toThrow(/no commits/)

  mkdirSync(join(parent, 'empty'))
  const [removed, failing] = [await plan(join(parent, 'empty')), await plan(join(parent, 'deep/er'))]
  await removed.build()
  await removed.remove()
  t.app.db.connection.exec('DELETE FROM snapshot_blobs; DELETE FROM blobs')
  await expect(failing.build()).rejects.toThrow(/damaged/)
  expect([readdirSync(parent), t.git('worktree', 'list').split('\n').length]).toEqual([['empty'], 1])
})
