import { randomBytes } from 'node:crypto'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { scratchFolder } from '../../../../../tests/support/scratch.ts'
import type { CheckpointKind } from '../../model/checkpoint.ts'
import { hashOf } from '../../model/hash.ts'
import { hasBlob, putBlob } from '../../system/store/blobs.ts'
import { addCheckpoint, checkpointsOf } from '../../system/store/checkpoints.ts'
import { openDatabase } from '../../system/store/database.ts'
import { openSession } from '../../system/store/sessions.ts'
import { putSnapshot } from '../../system/store/snapshots.ts'
import { thinSnapshots } from './thinning.ts'

const DAY = 86_400_000
const NOW = Date.UTC(2026, 5, 1, 12)

function setUp(path = ':memory:') {
  const db = openDatabase(path)
  const [session, other] = [openSession(db, 'codex', 'one', 0).id, openSession(db, 'codex', 'two', 0).id]

  async function snapshotOf(contents: (string | Buffer)[]) {
    const changes = await Promise.all(
      contents.map(async (bytes, index) => {
        const content = { size: bytes.length, hash: await putBlob(db, Buffer.from(bytes)) }
        const worktree = { kind: 'file', mode: 0o644, content } as const
        return { path: `${index}`, inHead: false, index: { kind: 'unchanged' } as const, worktree }
      }),
    )
    return putSnapshot(db, { root: '/app', head: null, branch: null, operation: null, changes, unlisted: [] })
  }

  async function add(
    title: string,
    age: number,
    kind: CheckpointKind = 'response',
    { files = [title], to = session }: { files?: (string | Buffer)[]; to?: string } = {},
  ) {
    const snapshot = files.length > 0 ? await snapshotOf(files) : null
    const notes = { title, summary: null, decisions: null, problem: snapshot ? null : 'No git.' }
    addCheckpoint(db, { session: to, kind, head: 1, createdAt: NOW - age * DAY, snapshot, ...notes })
  }

  return {
    db,
    session,
    other,
    add,
    thin: (now = NOW, rule = {}) => thinSnapshots(db, { keep_all_days: 7, keep_daily_days: 90, ...rule }, now),
    kept: () => db.tuples('SELECT title FROM checkpoints WHERE snapshot IS NOT NULL ORDER BY sequence').flat(),
    has: (text: string) => hasBlob(db, hashOf(Buffer.from(text))),
  }
}

test('recent snapshots stay, then the last of each day, and every checkpoint keeps its place', async () => {
  const { db, session, add, thin, kept } = setUp()
  await add('ancient', 100)
  await add('ancient manual', 100, 'manual')
  await add('ancient undo', 99, 'undo')
  await add('morning', 20.2, 'prompt')
  await add('undo', 20.1, 'undo')
  await add('evening', 20)
  await add('recent prompt', 6.1, 'prompt')
  await add('recent response', 6)
  await thin()

  expect(kept()).toEqual(['ancient manual', 'undo', 'evening', 'recent prompt', 'recent response'])
  expect(checkpointsOf(db, session)).toHaveLength(8)
  expect(checkpointsOf(db, session).at(-1)).toMatchObject({ head: 1, problem: expect.stringContaining('its age') })
})

test("each session's last snapshot outlives the strictest rule, even when a checkpoint without one follows", async () => {
  const { other, add, thin, kept } = setUp()
  await add('first', 400)
  await add('last', 399)
  await add('failed', 398, 'response', { files: [] })
  await add('only', 397, 'response', { to: other })
  await thin(NOW, { keep_all_days: 1, keep_daily_days: 0 })
  expect(kept()).toEqual(['last', 'only'])
})

test('contents that another snapshot or a conversation names survive', async () => {
  const { db, session, other, add, thin, has } = setUp()
  await add('old', 200, 'response', { files: ['alone', 'shared', 'attachment'] })
  await add('twin', 200)
  await add('twin', 200, 'manual', { to: other })
  await add('last', 0, 'response', { files: ['shared'] })
  db.run('INSERT INTO side_files VALUES (?, ?, ?)', session, 'image', hashOf(Buffer.from('attachment')))
  await thin()
  expect(['alone', 'shared', 'attachment', 'twin'].filter(has)).toEqual(['shared', 'attachment', 'twin'])
})

test('content that a snapshot under way relies on is not removed beneath it', async () => {
  const { db, add, thin, has, kept } = setUp()
  await add('old', 200)
  await add('last', 0)
  await Promise.all([db.lock.shared(() => add('again', 0, 'response', { files: ['old', 'new'] })), thin()])
  expect(kept()).toEqual(['last', 'again'])
  expect(has('old')).toBe(true)
})

test('thinning that waits for a slow snapshot holds no save up', async () => {
  const { db, add, thin, kept } = setUp()
  await add('old', 200)
  await add('last', 0)
  let endSnapshot = () => {}
  void db.lock.shared(() => new Promise<void>((resolve) => (endSnapshot = resolve)))
  const thinning = thin()
  await setImmediate()
  expect(await db.lock.shared(async () => kept())).toEqual(['old', 'last'])
  endSnapshot()
  await thinning
  expect(kept()).toEqual(['last'])
})

test('a clock that jumps ahead wipes nothing at once, and time that really passed is caught up with', async () => {
  const { add, thin, kept } = setUp()
  await add('first', 1.1)
  await add('second', 1)
  await thin()
  await add('after the jump', -365)
  await thin(NOW + 365 * DAY)
  expect(kept()).toHaveLength(3)

  for (let run = 0; run < 80; run++) await thin(NOW + 365 * DAY)
  expect(kept()).toEqual(['second', 'after the jump'])
})

test('snapshots taken while the clock was set back are not taken for old', async () => {
  const { add, thin, kept } = setUp()
  await add('old', 200)
  await add('before', 1)
  await thin(NOW)
  await add('during', 9000)
  await thin(NOW - 9000 * DAY)
  await add('after', 0)
  await thin(NOW)
  expect(kept()).toEqual(['before', 'during', 'after'])
})

test('a long history is thinned across slices, and the file shrinks', async () => {
  const path = join(scratchFolder(), 'sessions.db')
  const { db, add, thin, kept } = setUp(path)
  await add('large', 200, 'response', { files: [randomBytes(4_000_000)] })
  for (let count = 0; count < 1100; count++) await add('old', 200)
  await add('last', 0)
  db.connection.pragma('wal_checkpoint(TRUNCATE)')
  const before = statSync(path).size
  await thin()
  expect(kept()).toEqual(['last'])
  expect(statSync(path).size).toBeLessThan(before - 3_500_000)
})

test('a daemon that stops halfway ends the run quietly', async () => {
  const { db, add, thin } = setUp()
  await add('old', 200)
  await add('last', 0)
  const thinning = thin()
  db.connection.close()
  await expect(thinning).resolves.toBeLessThanOrEqual(1)
})
