import { execFileSync } from 'node:child_process'
import { chmodSync, existsSync, mkdirSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { listing, scratchRepository, script } from '../../../../../tests/support/scratch-repository.ts'
import { defaultLimits } from '../../model/config/snapshot-limits.ts'
import { hashOf } from '../../model/hash.ts'
import { type Content, omissionsOf, pathBytes, type Snapshot, type SnapshotLimits } from '../../model/snapshot.ts'
import { createHashCache } from './hash-cache.ts'
import { takeSnapshot } from './snapshot.ts'
import { lookAt, readFound } from './worktree-file.ts'

function camera(limits: Partial<SnapshotLimits> = {}, env = process.env) {
  const stored = new Map<string, Buffer>()
  const blobs = {
    has: (hash: string) => stored.has(hash),
    put: vi.fn(async (bytes: Buffer) => {
      stored.set(hashOf(bytes), bytes)
      return hashOf(bytes)
    }),
  }
  const options = { env, limits: { ...defaultLimits, ...limits }, blobs, cache: createHashCache() }
  const take = async (directory: string): Promise<Snapshot> =>
    JSON.parse(JSON.stringify(await takeSnapshot(directory, options)))
  const bytes = (content: Content) => {
    const found = 'hash' in content && stored.get(content.hash)
    if (!found) throw new Error(`Not stored: ${JSON.stringify(content)}`)
    return found
  }
  return { take, bytes, stored, put: blobs.put }
}

const pathsOf = ({ changes }: Snapshot) => changes.map(({ path }) => path)
const touch = (path: string) => utimesSync(path, 1e9, 1e9)

/** Builds a snapshot's state in a fresh clone, which has none of the staged objects, and compares the two. */
async function expectRebuildable(root: string) {
  const { take, bytes } = camera()
  const snapshot = await take(root)
  const copy = scratchFolder()
  const git = (cwd: string, args: string[], input?: Buffer) =>
    execFileSync('git', args, { cwd, input, stdio: 'pipe' }).toString('latin1')
  const locate = (path: string) => Buffer.concat([Buffer.from(`${copy}/`), pathBytes(path)])
  const setIndex = (fields: string, path: string) =>
    git(copy, ['update-index', '-z', '--index-info'], pathBytes(`${fields}\t${path}\0`))
  git(copy, ['clone', '-q', '--no-local', root, '.'])

  for (const { path, index, inHead } of snapshot.changes) {
    if (inHead) rmSync(locate(path), { force: true })
    if (index.kind !== 'unchanged') setIndex(`0 ${'0'.repeat(40)}`, path)
  }
  for (const { path, index } of snapshot.changes) {
    for (const { mode, stage, content } of 'entries' in index ? index.entries : []) {
      const oid = git(copy, ['hash-object', '-w', '--stdin'], content ? bytes(content) : undefined).trim()
      setIndex(`${mode.toString(8)} ${oid} ${stage}`, path)
    }
    if (index.kind !== 'intent-to-add') continue
    put(join(copy, path), '')
    git(copy, ['add', '-N', path])
    rmSync(locate(path))
  }
  for (const { path, worktree } of snapshot.changes) {
    if (!('content' in worktree)) continue
    mkdirSync(locate(dirname(path)), { recursive: true })
    rmSync(locate(path), { recursive: true, force: true })
    if (worktree.kind === 'symlink') symlinkSync(bytes(worktree.content), locate(path))
    else {
      writeFileSync(locate(path), bytes(worktree.content))
      chmodSync(locate(path), worktree.mode)
    }
  }

  const state = (cwd: string) => [listing(cwd), git(cwd, ['ls-files', '-sz']), git(cwd, ['status', '--porcelain=v2'])]
  expect(state(copy)).toEqual(state(root))
  return snapshot
}

afterEach(() => {
  vi.useRealTimers()
})

describe('a snapshot holds enough to rebuild index and tree', () => {
  test('staged apart from unstaged, deleted, renamed, binary, executable and linked files', async () => {
    const repo = scratchRepository({ both: '1', gone: '2', old: '3', tool: '4', kept: '5', undone: '6', retyped: '7' })
    for (const path of ['both', 'undone', 'fleeting']) repo.write(path, 'staged')
    repo.git('add', '-A')
    repo.write('both', 'unstaged')
    repo.write('undone', '6')
    for (const path of ['gone', 'retyped', 'fleeting']) rmSync(repo.at(path))
    repo.git('mv', 'old', 'new')
    repo.git('rm', '--cached', 'kept')
    chmodSync(repo.at('tool'), 0o755)
    chmodSync(repo.write('deep/er/binary', Buffer.from([0, 255, 10, 13, 128])), 0o600)
    repo.write('empty', '')
    symlinkSync('nowhere', repo.at('retyped'))
    symlinkSync('deep', repo.at('staged-link'))
    repo.git('add', 'staged-link')
    await expectRebuildable(repo.root)
  })

  test('names with spaces, newlines, quotes and bytes that are not UTF-8', async () => {
    const repo = scratchRepository({ ' two  spaces ': '1' })
    const names = [' two  spaces ', 'new\nline', '"quoted"\\', '-rf', '? x', '日本語/🙂', '\uFEFFmark', ':(glob)*']
    // macOS refuses such names.
    const raw = process.platform === 'linux' ? ['caf\udce9'] : []
    for (const name of names) repo.write(name, `in ${name}`)
    for (const name of raw) writeFileSync(Buffer.concat([Buffer.from(`${repo.root}/`), pathBytes(name)]), 'raw')
    expect(pathsOf(await expectRebuildable(repo.root))).toEqual([...names, ...raw].sort())
    repo.git('add', '-A')
    await expectRebuildable(repo.root)
  })

  test('CRLF on disk and LF in the index', async () => {
    const repo = scratchRepository({ '.gitattributes': '*.txt text\n' })
    repo.write('a.txt', 'one\r\ntwo\r\n')
    repo.git('add', 'a.txt')
    const { changes } = await expectRebuildable(repo.root)
    expect(changes).toMatchObject([
      { index: { entries: [{ content: { size: 8 } }] }, worktree: { content: { size: 10 } } },
    ])
  })

  test('a file that became a folder, and a folder that became a link out of the tree', async () => {
    const repo = scratchRepository({ file: '1', 'folder/secret': '2', 'folder/staged': '3' })
    const outside = dirname(put(join(scratchFolder(), 'secret'), 'private'))
    put(join(outside, 'staged'), 'private')
    repo.git('rm', 'folder/staged')
    for (const path of ['file', 'folder']) rmSync(repo.at(path), { recursive: true })
    repo.write('file/inside', '4')
    symlinkSync(outside, repo.at('folder'))
    const { changes } = await expectRebuildable(repo.root)
    expect(changes.map(({ worktree }) => worktree.kind)).toEqual(['absent', 'file', 'symlink', 'absent', 'absent'])
  })

  test('intent to add, even when the file is gone or HEAD has it', async () => {
    const repo = scratchRepository({ empty: '', again: '1', 'again-gone': '2' })
    repo.write('new', '3')
    repo.write('new-gone', '4')
    repo.git('rm', '--cached', 'again', 'again-gone')
    repo.git('add', '-N', '.')
    for (const path of ['empty', 'again-gone', 'new-gone']) rmSync(repo.at(path))
    const { changes } = await expectRebuildable(repo.root)
    expect(changes.filter(({ index }) => index.kind !== 'intent-to-add')).toMatchObject([{ path: 'empty' }])
  })

  test('every stage of a merge conflict', async () => {
    const repo = scratchRepository({ both: 'base', removed: 'base' })
    repo.git('checkout', '-b', 'other')
    rmSync(repo.at('removed'))
    repo.commit({ both: 'theirs', added: 'theirs' })
    repo.git('checkout', 'main')
    repo.commit({ both: 'ours', added: 'ours', removed: 'ours' })
    expect(() => repo.git('merge', 'other')).toThrow()
    expect(await expectRebuildable(repo.root)).toMatchObject({ operation: 'merge', branch: 'main' })

    repo.git('merge', '--abort')
    expect(() => repo.git('rebase', 'other')).toThrow()
    expect(await camera().take(repo.root)).toMatchObject({ operation: 'rebase', branch: null })
  })

  test('before the first commit', async () => {
    const repo = scratchRepository()
    repo.write('staged', '1')
    repo.git('add', 'staged')
    repo.write('loose', '2')
    expect(await expectRebuildable(repo.root)).toMatchObject({ head: null, branch: 'main', operation: null })
  })
})

describe('where a snapshot is taken', () => {
  test('a subfolder of a linked worktree gives that whole worktree', async () => {
    const repo = scratchRepository({ 'src/a': '1' })
    const linked = join(scratchFolder(), 'linked')
    repo.git('worktree', 'add', '--detach', linked)
    put(join(linked, 'top'), '2')
    const snapshot = await camera().take(join(linked, 'src'))
    expect(snapshot).toMatchObject({ root: linked, head: repo.git('rev-parse', 'HEAD'), branch: null })
    expect(pathsOf(snapshot)).toEqual(['top'])
  })

  test('inherited variables do not point git elsewhere', async () => {
    const [repo, other] = [scratchRepository({ a: '1' }), scratchRepository({ b: '2' })]
    const env = { GIT_DIR: other.at('.git'), GIT_WORK_TREE: other.root, GIT_INDEX_FILE: other.at('.git/index') }
    const snapshot = await camera({}, { ...process.env, ...env, EDITOR: 'vi' }).take(repo.root)
    expect(snapshot).toMatchObject({ root: repo.root, changes: [] })
  })

  test('a repository with SHA-256 ids', async () => {
    const repo = scratchRepository({ a: '1' }, scratchFolder(), ['--object-format=sha256'])
    repo.write('a', 'two')
    repo.git('add', 'a')
    expect((await camera().take(repo.root)).changes).toMatchObject([{ index: { entries: [{ content: { size: 3 } }] } }])
  })
})

describe('what a snapshot leaves out', () => {
  test('ignored files, even one that was tracked until now', async () => {
    const repo = scratchRepository({ '.env': 'private' })
    repo.write('.git/info/exclude', '.env\nbuild\n')
    repo.write('build/out', 'private')
    repo.git('rm', '--cached', '.env')
    const { take, stored } = camera()
    const snapshot = await take(repo.root)
    expect([pathsOf(snapshot), stored.size]).toEqual([['.env'], 0])
    expect(omissionsOf(snapshot)).toEqual([{ path: '.env', reason: 'ignored' }])
  })

  test('the untracked files of a home directory that is a repository', async () => {
    const repo = scratchRepository({ '.profile': '1' })
    repo.write('.profile', 'edited')
    repo.write('.ssh/key', 'private')
    const snapshot = await camera({}, { ...process.env, HOME: repo.root }).take(repo.root)
    expect([pathsOf(snapshot), snapshot.unlisted]).toEqual([['.profile'], [{ folder: '', files: null }]])
  })

  test('the insides of nested repositories and submodules', async () => {
    const repo = scratchRepository({ a: '1' })
    const submodule = scratchRepository({ b: '2' }, repo.at('submodule'))
    repo.git('add', 'submodule')
    scratchRepository({ c: '3' }, repo.at('vendor/nested'))
    expect((await camera().take(repo.root)).changes).toMatchObject([
      {
        path: 'submodule',
        index: { entries: [{ mode: 0o160000, oid: submodule.git('rev-parse', 'HEAD'), content: null }] },
        worktree: { kind: 'repository' },
      },
      { path: 'vendor/nested', worktree: { kind: 'repository' } },
    ])
  })

  test('what exceeds a limit is named, and tracked and small files are served first', async () => {
    const repo = scratchRepository({ tracked: '' })
    repo.write('staged', 'x'.repeat(101))
    repo.git('add', 'staged')
    const sizes = { staged: 1, tracked: 90, large: 101, medium: 50, small: 5 }
    for (const [path, size] of Object.entries(sizes)) repo.write(path, 'x'.repeat(size))
    const left = async (limits: Partial<SnapshotLimits>) =>
      omissionsOf(await camera({ maxFileBytes: 100, ...limits }).take(repo.root))
        .map(Object.values)
        .join(' ')
    expect(await left({})).toBe('large,too-large staged,too-large')
    expect(await left({ maxSnapshotBytes: 100 })).toBe('large,too-large medium,snapshot-full staged,too-large')
    expect(await left({ maxFiles: 3 })).toBe('large,too-large medium,too-many-files staged,too-large')
  })

  test.each([
    ['flat', (n: number) => `app/junk/${n}`],
    ['nested', (n: number) => `app/junk/${n % 50}/${n}`],
  ])('a huge %s untracked folder is counted, and its neighbours are stored', async (_shape, nameOf) => {
    const repo = scratchRepository({ a: '1' })
    for (let n = 0; n < 200; n++) repo.write(nameOf(n), '')
    repo.write('app/src/new.ts', 'wanted')
    const snapshot = await camera({ maxFiles: 20 }).take(repo.root)
    expect([pathsOf(snapshot), omissionsOf(snapshot)]).toEqual([['app/src/new.ts'], []])
    expect(snapshot.unlisted).toEqual([{ folder: 'app/junk/', files: 200 }])
  })

  test('a FIFO is never waited on, even if it appears after the file was seen', async () => {
    const repo = scratchRepository({ pipe: '1' })
    const seen = await lookAt(repo.root, {
      path: 'pipe',
      inHead: true,
      index: { kind: 'unchanged' },
      worktree: 'present',
    })
    rmSync(repo.at('pipe'))
    execFileSync('/usr/bin/mkfifo', [repo.at('pipe'), repo.at('untracked-pipe')])
    expect(omissionsOf(await camera().take(repo.root))).toEqual([{ path: 'pipe', reason: 'special' }])
    expect(seen.kind === 'found' && (await readFound(seen, 100))).toBeUndefined()
  })

  test('a staged blob that the repository has lost', async () => {
    const repo = scratchRepository({ a: '1' })
    repo.write('a', 'lost')
    repo.write('b', 'there')
    repo.git('add', '-A')
    rmSync(repo.at(repo.git('rev-parse', ':a').replace(/^../, '.git/objects/$&/')))
    repo.write('a', 'edited since')
    expect(omissionsOf(await camera().take(repo.root))).toEqual([{ path: 'a', reason: 'unreadable' }])
  })
})

describe('the repository is left alone', () => {
  test('no byte or timestamp in .git changes, though the index is stale', async () => {
    const repo = scratchRepository({ stale: '1', edited: '2', empty: '' })
    repo.git('config', 'core.untrackedCache', 'true')
    repo.write('edited', 'staged')
    repo.git('add', 'edited')
    repo.write('new/file', '3')
    rmSync(repo.at('empty'))
    touch(repo.at('stale'))
    const before = listing(repo.at('.git'), { times: true })
    expect(pathsOf(await camera().take(repo.root))).toEqual(['edited', 'empty', 'new/file'])
    expect(listing(repo.at('.git'), { times: true })).toEqual(before)
    repo.git('status')
    expect(listing(repo.at('.git'), { times: true })).not.toEqual(before)
  })

  test("another program's index.lock neither stops a snapshot nor is removed", async () => {
    const repo = scratchRepository({ a: '1' })
    const lock = repo.write('.git/index.lock', '')
    expect([pathsOf(await camera().take(repo.root)), existsSync(lock)]).toEqual([[], true])
  })

  test('no program that it or a submodule configures is run', async () => {
    const files = { '.gitattributes': 'a filter=One.x diff=one\nb filter=two\n', a: '1', b: '2' }
    const repo = scratchRepository(files)
    const submodule = scratchRepository({ '.gitattributes': 'a filter=inner\n', a: '1' }, repo.at('submodule'))
    repo.commit()
    const trace = join(scratchFolder(), 'ran')
    const program = script(repo.at('.git/hooks/post-index-change'), `touch ${trace}`)
    for (const key of [
      'core.fsmonitor',
      'filter.One.x.clean',
      'filter.two.process',
      'diff.external',
      'diff.one.textconv',
    ]) {
      repo.git('config', key, program)
    }
    repo.git('config', 'filter.One.x.required', 'true')
    submodule.git('config', 'filter.inner.clean', program)
    for (const path of ['a', 'b', 'submodule/a']) touch(repo.at(path))

    expect([pathsOf(await camera().take(repo.root)), existsSync(trace)]).toEqual([[], false])
    submodule.git('status')
    expect(existsSync(trace)).toBe(true)

    rmSync(trace)
    repo.git('config', 'filter.a=b.clean', program)
    await expect(camera().take(repo.root)).rejects.toThrow('cannot be turned off')
    expect(existsSync(trace)).toBe(false)
  })

  const hasLfs = existsSync(join(process.env.PATH ?? '', 'git-lfs'))
  test.runIf(hasLfs)('LFS files of any size look modified only when they are', async () => {
    const repo = scratchRepository()
    repo.git('lfs', 'install', '--local')
    repo.git('lfs', 'track', '*.bin')
    repo.commit({
      'small.bin': 'a',
      'large.bin': 'b'.repeat(500),
      'edited.bin': 'c',
      'large-edited.bin': 'd'.repeat(500),
    })
    for (const path of ['small.bin', 'large.bin']) touch(repo.at(path))
    repo.write('edited.bin', 'C')
    repo.write('large-edited.bin', 'D'.repeat(500))
    const before = listing(repo.at('.git'), { times: true })
    const { take, stored } = camera({ maxFileBytes: 200 })
    expect(pathsOf(await take(repo.root))).toEqual(['edited.bin', 'large-edited.bin'])
    expect([...stored.values()].map(String)).toEqual(['C'])
    expect(listing(repo.at('.git'), { times: true })).toEqual(before)
  })
})

describe('reading again', () => {
  const setClock = (now: number) => vi.useFakeTimers({ toFake: ['Date'], now })

  test('is spared for unchanged files, unless their blob has gone', async () => {
    const repo = scratchRepository({ a: '1' })
    repo.write('a', 'staged')
    repo.git('add', 'a')
    repo.write('a', 'unstaged')
    setClock(Date.now() + 60_000)
    const { take, put, stored } = camera()
    expect(await take(repo.root)).toEqual(await take(repo.root))
    expect(put).toHaveBeenCalledTimes(2)
    stored.clear()
    await take(repo.root)
    expect(stored.size).toBe(2)
  })

  test('happens while a file is so new that a write could leave its timestamps alone', async () => {
    const repo = scratchRepository({ a: '1' })
    setClock(Date.now())
    repo.write('new', '2')
    const { take, put } = camera()
    await take(repo.root)
    await take(repo.root)
    expect(put).toHaveBeenCalledTimes(2)
  })

  test('happens after an edit that keeps size and modification time', async () => {
    const repo = scratchRepository({ a: '1' })
    setClock(Date.now() + 60_000)
    const { take, stored } = camera()
    for (const content of ['one', 'two']) {
      touch(repo.write('new', content))
      await take(repo.root)
    }
    expect([...stored.values()].map(String)).toEqual(['one', 'two'])
  })

  test('the cache drops what has gone unused for longest', () => {
    const cache = createHashCache(2)
    for (const key of ['a', 'b', 'c']) {
      cache.set(key, { size: 1, hash: key })
      cache.get('a')
    }
    expect(['a', 'b', 'c'].map((key) => cache.get(key)?.hash)).toEqual(['a', undefined, 'c'])
  })
})
