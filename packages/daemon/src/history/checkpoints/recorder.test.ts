import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { findExecutable } from '@handshake/core/environment'
import { pino } from 'pino'
import { expect, test } from 'vitest'
import { latestSnapshotOf } from '../../../../../tests/support/saved.ts'
import { put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { scratchRepository, script } from '../../../../../tests/support/scratch-repository.ts'
import { defaultLimits } from '../../model/config/snapshot-limits.ts'
import { readBlob } from '../../system/store/blobs.ts'
import { checkpointsOf } from '../../system/store/checkpoints.ts'
import { openDatabase } from '../../system/store/database.ts'
import { toRow } from '../../system/store/message-row.ts'
import { addMessage } from '../../system/store/messages.ts'
import { openSession } from '../../system/store/sessions.ts'
import { dropSnapshot } from '../../system/store/thinning.ts'
import { collectUnused } from '../../system/store/unused.ts'
import { createRecorder, type RecorderOptions } from './recorder.ts'

function setUp(cwd: string | null, options: Partial<RecorderOptions> = {}) {
  const db = openDatabase(':memory:')
  const recorder = createRecorder({
    db,
    env: process.env,
    log: pino({ enabled: false }),
    limits: () => defaultLimits,
    ...options,
  })
  const session = { ...openSession(db, 'codex', 'native', 0), cwd, head: 1 }
  const count = (table: string) => db.all(`SELECT 1 FROM ${table}`).length
  return { db, session, count, ...recorder }
}

function withGit(body: string) {
  const folder = scratchFolder()
  script(join(folder, 'git'), body)
  return { ...process.env, PATH: `${folder}:${process.env.PATH}` }
}

test('staged bytes outlive git gc', async () => {
  const repo = scratchRepository({ a: 'committed' })
  repo.write('a', 'staged')
  repo.git('add', 'a')
  repo.write('a', 'unstaged')
  const oid = repo.git('rev-parse', ':a')
  const { db, session, record } = setUp(repo.root)
  await record(session, 'response')
  repo.git('reset', '--hard')
  repo.git('gc', '--prune=now')

  expect(() => repo.git('cat-file', '-e', oid)).toThrow()
  expect(latestSnapshotOf(db, session.id)?.changes).toMatchObject([{ path: 'a', index: { entries: [{ oid }] } }])
  const used = db.all<{ blob: string }>('SELECT blob FROM snapshot_blobs')
  expect(used.map(({ blob }) => String(readBlob(db, blob))).sort()).toEqual(['staged', 'unstaged'])
})

test('only automatic checkpoints are not repeated for a head, and identical snapshots are stored once', async () => {
  const { db, session, record, count } = setUp(scratchRepository({ a: '1' }).root)
  const kinds = ['response', 'response', 'prompt', 'prompt', 'manual', 'manual', 'undo', 'undo'] as const
  const [first, second] = await Promise.all(kinds.map((kind) => record(session, kind)))
  await record({ ...session, head: 2 }, 'response')

  expect(second).toEqual(first)
  expect(checkpointsOf(db, session.id).map(({ kind, head }) => `${kind}@${head}`)).toEqual(
    'response@2 undo@1 undo@1 manual@1 manual@1 prompt@1 response@1'.split(' '),
  )
  expect(count('snapshots')).toBe(1)
})

test('a manual checkpoint keeps its notes', async () => {
  const { db, session, record } = setUp(null)
  await record(session, 'response')
  const checkpoint = await record(session, 'manual', { title: 'Green', decisions: ['Use SQLite'] })
  expect(checkpoint).toMatchObject({
    id: expect.stringMatching(/^[\da-f]{8}$/),
    summary: null,
    decisions: ['Use SQLite'],
  })
  expect(checkpointsOf(db, session.id, 1)).toEqual([checkpoint])
})

test.each([
  ['is not in a git repository', () => setUp(scratchFolder())],
  ['does not exist', () => setUp(join(scratchFolder(), 'gone'))],
  ['has no directory', () => setUp(null)],
  ['git is not on PATH', () => setUp(scratchRepository().root, { env: { PATH: scratchFolder() } })],
  ['did not finish', () => setUp(scratchRepository().root, { env: withGit('exec sleep 600'), timeoutMs: 100 })],
  [
    'index file',
    () => {
      const repo = scratchRepository({ a: '1' })
      repo.write('.git/index', 'corrupt')
      return setUp(repo.root)
    },
  ],
])('a checkpoint without a snapshot says why: %s', async (reason, start) => {
  const { db, session, record } = start()
  await record(session, 'response')
  expect(checkpointsOf(db, session.id)).toMatchObject([
    { head: 1, snapshot: null, problem: expect.stringContaining(reason) },
  ])
  expect(latestSnapshotOf(db, session.id)).toBeUndefined()
})

test('the worktrees of a repository take turns, and settled waits for them all', async () => {
  const repo = scratchRepository({ a: '1' })
  const [linked, trace] = [join(scratchFolder(), 'linked'), join(scratchFolder(), 'trace')]
  repo.git('worktree', 'add', linked)
  const env = withGit(`case "$*" in *' status '*) echo in >> ${trace}; sleep 0.1; echo out >> ${trace};; esac
    exec ${findExecutable('git', process.env)} "$@"`)
  const { db, session, record, settled } = setUp(repo.root, { env })
  for (const cwd of [repo.root, linked]) void record({ ...session, cwd }, 'manual')
  await settled()
  expect(readFileSync(trace, 'utf8')).toBe('in\nout\nin\nout\n')
  expect(latestSnapshotOf(db, session.id)?.root).toBe(linked)
})

test('checkpoints go with their session, and a late one for it holds up no other', async () => {
  const { db, session, record, count } = setUp(scratchRepository({ a: '1' }).root)
  await record(session, 'response')
  db.run('DELETE FROM sessions')
  expect(count('checkpoints')).toBe(0)

  await expect(record(session, 'response')).rejects.toThrow()
  await record({ ...openSession(db, 'codex', 'other', 0), cwd: session.cwd }, 'response')
  expect(count('checkpoints')).toBe(1)
})

test('in a folder of repositories git runs only in the touched one, whose contents go with their last snapshot', async () => {
  const [folder, trace] = [scratchFolder(), join(scratchFolder(), 'trace')]
  const api = scratchRepository({ a: '1' }, join(folder, 'api'))
  for (let each = 0; each < 200; each++) put(join(folder, `other-${each}/.git/HEAD`), '')
  const env = withGit(`pwd -P >> ${trace}; exec ${findExecutable('git', process.env)} "$@"`)
  const { db, session, record, count } = setUp(folder, { env })
  const action = { kind: 'shell', command: 'ls other-1 && touch api/a' } as const
  const call = toRow({ role: 'assistant', parts: [{ type: 'tool_call', id: 'c', name: 'sh', input: {}, action }] })
  addMessage(db, { id: 1, session: session.id, parent: null }, call, { chunk: 1, key: '' })
  api.write('a', '2')
  const first = await record(session, 'manual')
  api.write('a', '3')
  await record(session, 'manual')
  expect(new Set(readFileSync(trace, 'utf8').trim().split('\n'))).toEqual(new Set([api.root]))

  expect(count('blobs')).toBe(2)
  await db.lock.exclusive(() => dropSnapshot(db, first.id, 'Thinned'))
  expect(count('blobs')).toBe(1)
  db.run('DELETE FROM sessions')
  await collectUnused(db)
  expect(count('blobs')).toBe(0)
})
