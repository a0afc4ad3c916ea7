import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { rewinding, stateOf } from '../../../../../tests/support/rewinding.ts'
import { put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { listing, scratchRepository, script } from '../../../../../tests/support/scratch-repository.ts'
import { rewindTo } from '../../features/rewind/rewind.ts'
import { rootOf } from '../../handoff/attention/worktree-files.ts'
import { normaliseRemote, Origin } from '../../model/identity.ts'
import { hasBlob, putBlob } from '../../system/store/blobs.ts'
import { keepOrigin, keptOrigin } from '../../system/store/origins.ts'
import { openSession, sessionById, updateSession } from '../../system/store/sessions.ts'
import { collectUnused } from '../../system/store/unused.ts'
import { requireSnapshot, resolveCheckpoint } from '../checkpoints/resolve.ts'
import { bundleOf } from './bundle.ts'
import { adoptSessions, directoryHere, locate } from './locate.ts'
import { findProject, originOf } from './origin.ts'

/** A session with an unpushed commit and changes of each kind, as an import leaves it. Its first tree is still there. */
async function arrived(init: string[] = []) {
  const there = scratchRepository({ a: 'a\n', 'web/b': 'b\n' }, scratchFolder(), init)
  const remote = scratchFolder()
  there.git('init', '-q', '--bare', '-b', 'main', ...init, remote)
  there.git('remote', 'add', 'origin', remote)
  there.git('push', '-q', 'origin', 'main')
  const clone = () => {
    const root = join(scratchFolder(), 'with: a colon')
    const repository = scratchRepository({}, root, init)
    repository.git('remote', 'add', 'origin', remote)
    repository.git('pull', '-q', 'origin', 'main')
    return repository
  }
  const here = clone()
  const { app, session, mark } = rewinding(there.root)

  async function send(change: (bundle: Buffer) => Buffer = (bundle) => bundle) {
    there.commit({ committed: 'unpushed\n' })
    there.write('a', 'staged\n')
    there.git('add', 'a')
    there.write('a', 'unstaged\n')
    there.write('untracked', 'new\n')
    const checkpoint = await mark()
    const origin = Origin.parse(await originOf(app, there.at('web')))
    const bundle = (await bundleOf(app, requireSnapshot(app.db, checkpoint))) ?? Buffer.alloc(0)
    const hash = await putBlob(app.db, change(bundle))
    keepOrigin(app.db, session.id, { origin, bundle: hash })
    return { checkpoint, origin, bundle, hash }
  }
  const know = (project: string) => updateSession(app.db, { ...openSession(app.db, 'pi', project, 0), project })
  const untouched = () => ({ ...stateOf(here.root), git: listing(here.at('.git')) })
  return { there, here, clone, app, session, mark, send, know, untouched }
}

test.for([
  'https://user:p@ss@GitHub.com/Acme/app.git/',
  'https://github.com/acme/app?token=secret',
  'ssh://git@github.com:22/acme/app.git',
  'git@github.com:acme/app.git',
])('%s is the same remote as the others, without its credentials', (url) => {
  expect(normaliseRemote(url, '/w')).toBe('github.com/acme/app')
})

test('an origin cannot carry an option for git, or a relative root', () => {
  expect(Origin.safeParse({ root: '/w', remotes: [], rootCommits: ['--all'] }).success).toBe(false)
  expect(Origin.safeParse({ root: 'w', remotes: [], rootCommits: [] }).success).toBe(false)
})

test('a remembered identity follows a change of remote', async () => {
  const { app, here } = await arrived()
  await originOf(app, here.root)
  here.git('remote', 'set-url', 'origin', 'git@example.test:moved.git')
  expect(await originOf(app, here.root)).toMatchObject({ remotes: ['example.test/moved'] })
})

test('bundling writes nothing, gives what git itself reads, and gives nothing once all is pushed', async () => {
  const { app, there, here, send } = await arrived()
  const { checkpoint, bundle } = await send()
  const snapshot = requireSnapshot(app.db, checkpoint)
  const before = listing(there.at('.git'), { times: true })
  expect(await bundleOf(app, snapshot)).toEqual(bundle)
  expect(listing(there.at('.git'), { times: true })).toEqual(before)

  here.git('fetch', '-q', put(join(scratchFolder(), 'bundle'), bundle), 'HEAD')
  expect(here.git('rev-parse', 'FETCH_HEAD')).toBe(snapshot.head)
  there.git('push', '-q', 'origin', 'main')
  expect(await bundleOf(app, snapshot)).toBeUndefined()
})

test('a bundle stays as long as its session', async () => {
  const { app, send } = await arrived()
  const { hash } = await send()
  await collectUnused(app.db)
  expect(hasBlob(app.db, hash)).toBe(true)
  app.db.run('DELETE FROM sessions')
  await collectUnused(app.db)
  expect(hasBlob(app.db, hash)).toBe(false)
})

test('another repository at the recorded path is never taken for the project', async () => {
  const { app, there, session, send, know, mark } = await arrived()
  const { checkpoint } = await send()
  rmSync(there.at('.git'), { recursive: true })
  scratchRepository({ other: 'project\n' }, there.root)
  know(there.root)
  await expect(rewindTo(app, checkpoint, { cwd: there.root })).rejects.toThrow(/No clone of/)
  expect(await mark()).toMatchObject({ snapshot: null })
  expect(() => rootOf(app, session)).toThrow(/does not exist/)
})

test("of several clones the caller's wins, then one with the remote, and a tie asks for --dir", async () => {
  const { app, here, clone, session, send, know } = await arrived()
  const { origin } = await send()
  const fork = clone()
  fork.git('remote', 'remove', 'origin')
  know(fork.root)
  expect(await findProject(app, origin)).toBe(fork.root)
  know(here.root)
  expect(await findProject(app, origin)).toBe(here.root)
  know(clone().root)
  await expect(locate(app, session.id, keptOrigin(app.db, session.id), {})).rejects.toThrow(/several clones/)
  expect(await locate(app, session.id, keptOrigin(app.db, session.id), { cwd: fork.at('web') })).toBe(fork.root)
  expect(await locate(app, session.id, keptOrigin(app.db, session.id), {})).toBe(fork.root)
})

test("a session becomes a clone's, and keeps its subdirectory unless that leads out of the tree", async () => {
  const { app, there, here, session, send } = await arrived()
  await send()
  await adoptSessions(app, here.at('web'))
  expect(sessionById(app.db, session.id)?.project).toBe(here.root)
  symlinkSync(there.root, here.at('link'))
  const directories = ['web', 'link/web', '.git', '..', 'gone'].map((path) =>
    directoryHere(app.db, { id: session.id, cwd: there.at(path) }),
  )
  expect(directories).toEqual([here.at('web'), here.root, here.root, here.root, here.root])
})

test.for(['sha1', 'sha256'])(
  'a rewind brings %s commits and files, runs no hook and moves no branch',
  async (format) => {
    const { app, there, here, send, untouched } = await arrived([`--object-format=${format}`])
    const { checkpoint } = await send()
    const ran = join(scratchFolder(), 'ran')
    mkdirSync(here.at('.git/hooks'), { recursive: true })
    script(here.at('.git/hooks/reference-transaction'), `touch ${ran}`)
    const [before, branches] = [untouched(), here.git('branch', '-v')]

    const planned = await rewindTo(app, checkpoint, { cwd: here.root, dryRun: true })
    expect(untouched()).toEqual(before)
    const done = await rewindTo(app, checkpoint, { cwd: here.root })
    expect(done).toEqual({ ...planned, undoCheckpoint: expect.any(String) })
    expect(stateOf(here.root)).toEqual(stateOf(there.root))
    expect([existsSync(ran), here.git('branch', '-v')]).toEqual([false, branches])

    here.git('gc', '-q', '--prune=now')
    const [, advice = ''] = /`(git switch.*)`/.exec(done.warnings.join('\n')) ?? []
    execFileSync('sh', ['-c', advice], { cwd: here.root, stdio: 'pipe' })
    for (const args of [
      ['rev-parse', 'HEAD'],
      ['status', '-s'],
    ])
      expect(here.git(...args)).toBe(there.git(...args))
  },
)

test('an undo goes to the tree that was rewound, even when run in another clone', async () => {
  const { app, here, clone, send } = await arrived()
  const { undoCheckpoint } = await rewindTo(app, (await send()).checkpoint, { cwd: here.root })
  const undone = await rewindTo(app, resolveCheckpoint(app.db, undoCheckpoint ?? ''), { cwd: clone().root })
  expect([undone.root, readFileSync(here.at('a'), 'utf8')]).toEqual([here.root, 'a\n'])
})

test('commits that build on ones not yet fetched say to fetch, and come in after that', async () => {
  const { app, there, here, send, untouched } = await arrived()
  there.commit({ pushed: 'later\n' })
  there.git('push', '-q', 'origin', 'main')
  const [{ checkpoint }, before] = [await send(), untouched()]
  await expect(rewindTo(app, checkpoint, { dir: here.root })).rejects.toMatchObject({
    remedy: expect.stringContaining('git fetch'),
  })
  expect(untouched()).toEqual(before)
  here.git('fetch', '-q')
  await rewindTo(app, checkpoint, { dir: here.root })
  expect(stateOf(here.root)).toEqual(stateOf(there.root))
})

test('a cut bundle leaves nothing in the repository', async () => {
  const { app, here, send, untouched } = await arrived()
  const [{ checkpoint }, before] = [await send((bundle) => bundle.subarray(0, -30)), untouched()]
  await expect(rewindTo(app, checkpoint, { dir: here.root })).rejects.toThrow(/did not pass git's checks/)
  expect(untouched()).toEqual(before)
})

test('a commit that holds a .git folder is refused', async () => {
  const { app, there, here, send, untouched } = await arrived()
  const input = `040000 tree ${there.git('rev-parse', 'HEAD:web')}\t.git\n`
  const tree = execFileSync('git', ['mktree'], { cwd: there.root, input }).toString().trim()
  there.git('reset', '--soft', there.git('commit-tree', tree, '-p', 'HEAD', '-m', 'Unsound'))
  const [{ checkpoint }, before] = [await send(), untouched()]
  await expect(rewindTo(app, checkpoint, { dir: here.root })).rejects.toThrow(/hasDotgit/)
  expect(untouched()).toEqual(before)
})
