import { randomBytes } from 'node:crypto'
import { expect, test, vi } from 'vitest'
import type { CheckpointKind } from '../../model/checkpoint.ts'
import { putBlob, putWholeBlob } from '../../system/store/blobs.ts'
import { addCheckpoint } from '../../system/store/checkpoints.ts'
import { openDatabase } from '../../system/store/database.ts'
import { openSession } from '../../system/store/sessions.ts'
import { putSnapshot } from '../../system/store/snapshots.ts'
import { measureSpace, snapshotBytes } from '../../system/store/space.ts'
import { boundOf } from './bound.ts'
import { prune } from './prune.ts'
import { createUpkeep } from './upkeep.ts'

const DAY = 86_400_000
const SIZE = 200_000

function setUp() {
  const db = openDatabase(':memory:')
  async function add(
    title: string,
    kind: CheckpointKind = 'response',
    { of = 'one', days = 0, bytes = randomBytes(SIZE) } = {},
  ) {
    const session = openSession(db, 'codex', of, 0).id
    db.run('UPDATE sessions SET project = ? WHERE id = ?', `/${of}`, session)
    const worktree = { kind: 'file', mode: 0o644, content: { size: SIZE, hash: await putBlob(db, bytes) } } as const
    const changes = [{ path: 'a', inHead: false, index: { kind: 'unchanged' } as const, worktree }]
    const snapshot = await putSnapshot(db, {
      root: '/',
      head: null,
      branch: null,
      operation: null,
      changes,
      unlisted: [],
    })
    const notes = { title, summary: null, decisions: null, problem: null }
    addCheckpoint(db, { session, kind, head: 1, createdAt: Date.now() - days * DAY, snapshot, ...notes })
    return session
  }
  const rulesFor = (bytes: number) => ({
    max_file_mb: 10,
    keep_all_days: 7,
    keep_daily_days: 90,
    max_total_gb: bytes / 1e9,
  })
  const kept = () => db.column('SELECT title FROM checkpoints WHERE snapshot NOTNULL ORDER BY sequence')
  async function keptWithin(bytes: number) {
    await prune({ db }, { rules: rulesFor(bytes), thorough: false })
    return kept()
  }
  return { db, add, rulesFor, kept, keptWithin }
}

test("the oldest go first, a session's latest and an old rewind's last, and what is protected never", async () => {
  const { db, add, rulesFor, keptWithin } = setUp()
  const bytes = randomBytes(SIZE)
  await add('manual', 'manual', { days: 30, bytes })
  await add('its twin', 'response', { days: 6, bytes })
  await add('latest elsewhere', 'response', { of: 'two', days: 20 })
  await add('old undo', 'undo', { days: 10 })
  await add('first', 'response', { days: 2 })
  await add('second', 'prompt', { days: 1 })
  await add('recent undo', 'undo')
  await add('newest')
  const protectedOnes = ['manual', 'its twin', 'recent undo', 'newest']

  expect(await keptWithin(snapshotBytes(db))).toHaveLength(8)
  expect(boundOf(db, rulesFor(1)).protectedExceeds).toBe(false)
  const bound = 0.99 * snapshotBytes(db)
  const left = await keptWithin(bound)
  expect(left.filter((title) => !protectedOnes.includes(title))).toEqual(['latest elsewhere', 'old undo', 'second'])
  expect(snapshotBytes(db)).toBeLessThan(bound)
  expect(await keptWithin(0.99 * snapshotBytes(db))).toContain('latest elsewhere')
  expect(await keptWithin(1)).toEqual(protectedOnes)
  expect(boundOf(db, rulesFor(1)).protectedExceeds).toBe(true)
  expect(db.value(`SELECT problem FROM checkpoints WHERE title = 'first'`)).toContain('max_total_gb')
})

test("a conversation's files and what a kill left do not count against the bound", async () => {
  const { db, add, keptWithin } = setUp()
  await add('first')
  const session = await add('second')
  db.run('INSERT INTO side_files VALUES (?, ?, ?)', session, 'output', await putWholeBlob(db, randomBytes(10 * SIZE)))
  await add('other', 'response', { of: 'two' })
  await putBlob(db, randomBytes(10 * SIZE))
  expect(await keptWithin(6 * SIZE)).toHaveLength(3)

  const { kinds, projects } = measureSpace(db)
  const [one, two] = ['/one', '/two'].map((path) => projects.find(({ project }) => project === path))
  expect(kinds.sideFiles / SIZE).toBeCloseTo(10)
  expect([one?.sideFiles, two?.sideFiles]).toEqual([kinds.sideFiles, 0])
  expect(one?.snapshots / kinds.snapshots).toBeCloseTo(2 / 3)
})

test('a job is started only when the bound may have been passed', async () => {
  const { db, add, rulesFor, kept } = setUp()
  let time = 0
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => time)
  const job = vi.fn((request) => prune({ db }, request))
  const upkeep = createUpkeep(db, job)
  async function runsAfterWatching(bytes: number) {
    time += 5000
    await upkeep.watchBound(rulesFor(bytes))
    return job.mock.calls.length
  }
  await add('first')
  await add('second')
  expect(await runsAfterWatching(1e9)).toBe(0)
  expect([await runsAfterWatching(1), await runsAfterWatching(1), kept()]).toEqual([1, 1, ['second']])
  await add('third')
  expect([await runsAfterWatching(1), kept()]).toEqual([2, ['third']])
  clock.mockRestore()
})
