import { execFileSync } from 'node:child_process'
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { scratchFolder } from '../../../../../tests/support/scratch.ts'
import { listing, scratchRepository, script } from '../../../../../tests/support/scratch-repository.ts'
import { liveConfig } from '../../model/config/config.ts'
import { limitsOf } from '../../model/config/snapshot-limits.ts'
import { hashOf } from '../../model/hash.ts'
import { createHashCache } from '../../system/git/hash-cache.ts'
import { lfsPointer } from '../../system/git/objects.ts'
import { takeSnapshot } from '../../system/git/snapshot.ts'
import { hasBlob, putBlob } from '../../system/store/blobs.ts'
import { openDatabase } from '../../system/store/database.ts'
import { compareSnapshots, type Drift } from './compare.ts'
import { describeDrift } from './describe.ts'
import { type DriftOptions, driftOf } from './drift.ts'
import { nameOfChange, notesOn, shownChanges } from './shown.ts'

/** Takes a snapshot, and gives the way to compare it with the tree later on. */
async function mark(root: string, settings = '') {
  const db = openDatabase(':memory:')
  const path = join(scratchFolder(), 'config.toml')
  writeFileSync(path, settings)
  const app = { db, env: process.env, config: liveConfig(path).current }
  const blobs = { has: (hash: string) => hasBlob(db, hash), put: (bytes: Buffer) => putBlob(db, bytes) }
  const snapshot = await takeSnapshot(root, {
    env: app.env,
    limits: limitsOf(app.config()),
    blobs,
    cache: createHashCache(),
  })
  return { db, snapshot, drift: (options?: DriftOptions) => driftOf(app, snapshot, options) }
}

const files = ({ changed }: Drift) => changed.map(({ change, path, added, removed }) => [change, path, added, removed])
const numbered = (count: number, word: string) => Array.from({ length: count }, (_, n) => `${word} ${n}\n`).join('')

describe('files compare by content', () => {
  test('a further edit to a dirty file counts, and staging or committing one does not', async () => {
    const repo = scratchRepository({ again: '1\n', committed: '1\n', staged: '1\n', clean: '1\n', gone: '1\n' })
    for (const path of ['again', 'committed', 'staged', 'new']) repo.write(path, '1\n2\n')
    rmSync(repo.at('gone'))
    const { drift } = await mark(repo.root)
    expect(describeDrift(await drift())).toEqual([])

    repo.write('clean', 'other\n')
    repo.git('add', 'committed', 'new', 'gone', 'clean')
    repo.git('commit', '-qm', 'Keep it')
    repo.git('add', 'staged')
    repo.write('again', '1\n2\n3\n')
    const found = await drift()
    expect(files(found)).toEqual([
      ['modified', 'again', 1, 0],
      ['modified', 'clean', 1, 1],
    ])
    const id = repo.git('rev-parse', 'HEAD')
    expect(found).toMatchObject({ commitCount: 1, commits: [{ id, subject: 'Keep it' }], unknown: [] })
    expect(describeDrift(found)).toEqual([`Commits since: ${id.slice(0, 7)} Keep it`, 'Modified since: again, clean'])
  })

  test('a reverted edit and a new executable bit count, unless git distrusts modes', async () => {
    const repo = scratchRepository({ ':odd*': '1\n', run: 'x\n' })
    repo.write(':odd*', '2\n')
    const { drift } = await mark(repo.root)
    repo.git('checkout', '.')
    chmodSync(repo.at('run'), 0o755)
    expect(files(await drift())).toEqual([
      ['modified', ':odd*', 1, 1],
      ['modified', 'run', 0, 0],
    ])

    repo.git('config', 'core.fileMode', 'false')
    repo.write('run', 'y\n')
    const later = await mark(repo.root)
    repo.commit()
    expect(files(await later.drift())).toEqual([])
  })

  test.each(['core.autocrlf', '.gitattributes'])('line ends that %s converts are no change', async (way) => {
    const repo = scratchRepository({ a: '1\n', b: '1\n', [way]: '* text=auto\n' })
    if (way === 'core.autocrlf') repo.git('config', way, 'true')
    repo.write('a', '1\r\n2\r\n')
    const { drift } = await mark(repo.root)
    repo.commit()
    repo.write('b', '1\r\n2\r\n')
    expect(files(await drift())).toEqual([['modified', 'b', 1, 0]])
  })

  test('line ends that git keeps are a change', async () => {
    const repo = scratchRepository({ a: '1\n' })
    const { drift } = await mark(repo.root)
    repo.write('a', '1\r\n')
    expect(files(await drift())).toEqual([['modified', 'a', 1, 1]])
  })

  test('a file committed as an LFS pointer is no change', async () => {
    const repo = scratchRepository({ a: '' })
    repo.write('film', 'frames')
    const { drift } = await mark(repo.root)
    repo.commit({ film: lfsPointer(hashOf(Buffer.from('frames')), 6) })
    repo.write('film', 'frames')
    expect(await drift()).toMatchObject({ changed: [], unknown: [] })
  })

  test('a snapshot from before the first commit', async () => {
    const repo = scratchRepository()
    repo.write('a', '1\n')
    const { drift } = await mark(repo.root)
    repo.commit({ b: '1\n' })
    expect(await drift()).toMatchObject({ commitCount: 1, changed: [{ path: 'b', change: 'added' }] })
  })
})

describe('limits are named', () => {
  test('a rewritten history, and then a base commit that is gone', async () => {
    const repo = scratchRepository({ kept: '1\n', edited: '1\n', clean: '1\n' })
    repo.write('kept', '2\n')
    repo.write('edited', '2\n')
    const { drift } = await mark(repo.root)
    repo.git('commit', '-qam', 'Reworded', '--amend')
    repo.write('edited', '3\n')
    expect(describeDrift(await drift())[0]).toContain('lacks 1 of the earlier commits')

    repo.git('reflog', 'expire', '--expire=now', '--all')
    repo.git('gc', '-q', '--prune=now')
    repo.write('clean', '2\n')
    const found = await drift()
    expect(files(found)).toEqual([['modified', 'edited', 1, 1]])
    expect(describeDrift(found).at(-1)).toContain('is no longer in the repository')
  })

  test('a file too large to store, and one that has since been ignored', async () => {
    const repo = scratchRepository({ a: '' })
    for (const path of ['same', 'grown']) repo.write(path, 'x'.repeat(2000))
    repo.write('local', '1\n')
    const { drift } = await mark(repo.root, '[snapshots]\nmax_file_mb = 0.001')
    repo.write('grown', 'x'.repeat(3000))
    repo.write('.git/info/exclude', 'local\n')
    const found = await drift()
    expect(files(found)).toEqual([['modified', 'grown', null, null]])
    expect(found.unknown.map(({ path }) => path)).toEqual(['local', 'same'])
  })
})

test('an unchanged tree is compared without git', async () => {
  const repo = scratchRepository({ a: '1\n' })
  repo.write('a', '2\n')
  repo.write('b', '2\n')
  const { snapshot } = await mark(repo.root)
  const sources = { git: () => Promise.reject(new Error('git ran')), stored: () => undefined }
  expect((await compareSnapshots(sources, snapshot, snapshot)).changed).toEqual([])
})

test('nothing is written and no configured program runs', async () => {
  const repo = scratchRepository({ a: '1\n', stale: '1\n', '.gitattributes': '* diff=spy filter=spy\n' })
  const { db, drift } = await mark(repo.root)
  repo.commit({ b: '1\n' })
  repo.write('a', '2\n')
  utimesSync(repo.at('stale'), 1e9, 1e9)
  const ran = join(scratchFolder(), 'ran')
  const spy = script(join(scratchFolder(), 'spy'), `touch ${ran}`)
  for (const key of ['diff.external', 'diff.spy.textconv', 'filter.spy.clean', 'core.fsmonitor', 'core.pager']) {
    repo.git('config', key, spy)
  }
  const state = () => [listing(repo.at('.git'), { times: true }), db.get('SELECT total_changes()')]
  const before = state()
  expect((await drift({ patch: true })).changed).toHaveLength(2)
  expect(state()).toEqual(before)
  expect(existsSync(ran)).toBe(false)
})

test.each(['sha1', 'sha256'])('git apply takes the patch in a %s repository', async (format) => {
  const initial = { text: numbered(30, 'line'), rewritten: numbered(1500, 'old'), link: 'a', run: 'x', folder: 'x' }
  const repo = scratchRepository({ ...initial, emptied: 'x\n', empty: '' }, undefined, [`--object-format=${format}`])
  repo.write('binary', Buffer.from([0, 1, 2]))
  repo.write('crlf', 'a\r\nb\r\n')
  const { drift } = await mark(repo.root)
  const copy = scratchFolder()
  cpSync(repo.root, copy, { recursive: true })

  for (const path of ['link', 'folder', 'empty']) rmSync(repo.at(path))
  symlinkSync('text', repo.at('link'))
  chmodSync(repo.at('run'), 0o755)
  repo.commit({ 'folder/inner': '\ufeffmarked\n', rewritten: numbered(1500, 'new'), emptied: '', blank: '' })
  repo.write('text', `first\n${numbered(30, 'line')}no newline`)
  repo.write('binary', Buffer.from(Array.from({ length: 999 }, (_, n) => (n * n) % 251)))
  repo.write('crlf', 'a\r\nc\r\n')
  repo.write('latin', Buffer.from('caf\xe9\n', 'latin1'))
  repo.write('a "b"\n\\é', '\x1b[31mred\n')

  const { patch, unknown } = await drift({ patch: true })
  expect(unknown).toEqual([])
  execFileSync('git', ['apply'], { cwd: copy, input: patch, stdio: 'pipe' })
  expect(listing(copy)).toEqual(listing(repo.root))
})

describe('a change says what it is', () => {
  const told = ({ changed }: Drift) =>
    shownChanges(changed).map((file) => [file.change, nameOfChange(file), ...notesOn(file)].join(' | '))

  test('where it has no lines to show', async () => {
    const repo = scratchRepository({
      binary: '\0a',
      'was empty': '',
      script: 'a\n',
      ends: 'a\nb\n',
      retyped: 'a\n',
      long: numbered(3000, 'a'),
    })
    const commitSubmodule = (digit: string) => {
      repo.git('update-index', '--add', '--cacheinfo', `160000,${digit.repeat(40)},module`)
      repo.git('commit', '-qm', 'Move the submodule')
    }
    mkdirSync(repo.at('module'))
    commitSubmodule('1')
    const { drift } = await mark(repo.root, '[snapshots]\nmax_file_mb = 1\n')
    commitSubmodule('2')
    repo.write('binary', `\0${'b'.repeat(1999)}`)
    repo.write('empty', '')
    repo.write('ends', 'a\r\nb\r\n')
    repo.write('huge', 'x'.repeat(2_000_000))
    repo.write('long', numbered(3000, 'b'))
    writeFileSync(repo.at('latin'), Buffer.from('café\n', 'latin1'))
    chmodSync(repo.at('script'), 0o755)
    for (const path of ['was empty', 'retyped']) rmSync(repo.at(path))
    for (const path of ['link', 'retyped']) symlinkSync('script', repo.at(path))
    expect(told(await drift({ patch: true }))).toEqual([
      'modified | binary | binary file, 2 B → 2 KB',
      'added | empty | empty file',
      'modified | ends | line endings only, LF → CRLF',
      'added | huge | too large to show, 2 MB',
      'added | latin | text that is not UTF-8, 5 B',
      'added | link | symbolic link, to script',
      'modified | long | too many changes to count',
      'modified | module | submodule, at 1111111 → at 2222222',
      'modified | retyped | symbolic link, a file → to script',
      'modified | script | mode 100644 → 100755, now executable',
      'deleted | was empty | empty file',
    ])
  })

  test('a rename is one change with its own lines, and keeps its two rows and their patch', async () => {
    const [odd, twin] = ['naïve "b".txt', numbered(5, 'twin')]
    const repo = scratchRepository({
      'a b.txt': numbered(40, 'line'),
      logo: '\0a',
      'x/one': twin,
      'x/two': twin,
      other: 'a\n',
    })
    const { drift } = await mark(repo.root)
    for (const path of ['a b.txt', 'other', 'x']) rmSync(repo.at(path), { recursive: true })
    repo.write(odd, numbered(40, 'line').replace('line 20', 'changed'))
    renameSync(repo.at('logo'), repo.at('mark'))
    repo.write('y/two', twin)
    repo.write('unrelated', 'b\n')
    const found = await drift({ patch: true })
    expect(told(found)).toEqual([
      'renamed | logo → mark',
      `renamed | a b.txt → ${odd}`,
      'deleted | other',
      'added | unrelated',
      'deleted | x/one',
      'renamed | x/two → y/two',
    ])
    expect(files(found)).toEqual(
      expect.arrayContaining([
        ['deleted', 'a b.txt', 0, 40],
        ['added', odd, 40, 0],
      ]),
    )
    expect(found.patch).not.toContain('rename from')
    expect(describeDrift(found).at(-1)).toContain('Renamed since: logo → mark')

    const { renamed } = found.changed.find(({ path }) => path === odd)
    expect(renamed).toMatchObject({ added: 1, removed: 1 })
    execFileSync('git', ['apply', '--cached'], { cwd: repo.root, input: renamed.patch })
    expect(repo.git('show', `:${odd}`)).toContain('changed')
  })
})
