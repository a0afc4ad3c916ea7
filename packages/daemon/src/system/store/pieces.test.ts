import { createCipheriv } from 'node:crypto'
import { join } from 'node:path'
import { brotliCompressSync } from 'node:zlib'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { scratchFolder } from '../../../../../tests/support/scratch.ts'
import { hashOf } from '../../model/hash.ts'
import { blobsOf, type ChangedPath, type Snapshot } from '../../model/snapshot.ts'
import { blobReader, hasBlob, putBlob, readBlob } from './blobs.ts'
import { addCheckpoint, checkpointById } from './checkpoints.ts'
import { GarbledValue } from './compression.ts'
import { cutBytes } from './cutting.ts'
import { type Database, openDatabase } from './database.ts'
import { copyRows } from './salvage/copy.ts'
import { openPages } from './salvage/pages.ts'
import { mendReferences, mendSnapshots } from './salvage/references.ts'
import { openSession } from './sessions.ts'
import { putSnapshot, readForComparing, readOutline, readSnapshot } from './snapshots.ts'
import { isSound } from './soundness.ts'
import { dropSnapshot, usedBytes } from './thinning.ts'
import { collectUnused } from './unused.ts'

const TURNS = 10
const TABLES = ['blobs', 'snapshots', 'pieces', 'piece_links', 'piece_blobs', 'blob_roots', 'snapshot_roots']

const noise = (size: number): Buffer =>
  createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(Buffer.alloc(size))
const lines = (lineAt: (index: number) => string): Buffer =>
  Buffer.from(Array.from({ length: 100_000 }, (_, index) => lineAt(index).padEnd(49, '.')).join('\n'))
const inUse = (db: Database): string[] => TABLES.filter((table) => db.get(`SELECT 1 FROM ${table}`))

function setUp(path = ':memory:') {
  const db = openDatabase(path)
  const session = openSession(db, 'codex', 'one', 0).id
  async function file(path: string, bytes: Buffer | string): Promise<ChangedPath> {
    const content = { size: bytes.length, hash: await putBlob(db, Buffer.from(bytes)) }
    return { path, inHead: false, index: { kind: 'unchanged' }, worktree: { kind: 'file', mode: 0o644, content } }
  }
  const files = (count: number) =>
    Promise.all(Array.from({ length: count }, (_, index) => file(`data/${1000 + index}.txt`, `file ${index}`)))
  async function mark(changes: ChangedPath[]) {
    const whole: Snapshot = { root: '/app', head: null, branch: 'main', operation: null, changes, unlisted: [] }
    const hash = await putSnapshot(db, whole)
    const rest = { head: 1, createdAt: 0, problem: null, title: null, summary: null, decisions: null }
    return { whole, hash, id: addCheckpoint(db, { session, kind: 'response', snapshot: hash, ...rest }).id }
  }
  return { db, file, files, mark }
}

test.each([
  ['text', () => lines((index) => `${index} ${hashOf(`${index}`).slice(0, 30)}`)],
  ['one line over and over', () => lines(() => 'the same')],
  ['noise', () => noise(5_000_000)],
])('5 MB of %s that gain a line a turn, at the start, middle or end, cost at most 14 KB a turn', async (_, make) => {
  const { db, file, mark } = setUp()
  const read = blobReader(db)
  let bytes = make()
  await mark([await file('big', bytes)])
  for (const place of [0, 0.5, 1]) {
    const before = usedBytes(db)
    for (let turn = 0; turn < TURNS; turn++) {
      const at = Math.floor(bytes.length * place)
      bytes = Buffer.concat([bytes.subarray(0, at), Buffer.from(`line of turn ${turn}\n`), bytes.subarray(at)])
      await mark([await file('big', bytes)])
    }
    expect((usedBytes(db) - before) / TURNS).toBeLessThan(14_000)
    expect(read(hashOf(bytes))?.equals(bytes)).toBe(true)
  }
})

test('1,900 files that stay as they are cost at most 7 KB a turn, and are not read for a comparison', async () => {
  const { db, file, files, mark } = setUp()
  const changes = await files(1900)
  const first = await mark(changes)
  const before = usedBytes(db)
  let last = first
  for (let turn = 0; turn < 3 * TURNS; turn++)
    last = await mark(changes.with(900, await file('data/1900.txt', `${turn}`)))
  expect((usedBytes(db) - before) / (3 * TURNS)).toBeLessThan(7000)
  expect([readSnapshot(db, first.hash), readSnapshot(db, last.hash)]).toEqual([first.whole, last.whole])
  expect(readOutline(db, last.hash)).toEqual({ ...last.whole, changes: [] })

  const [after, earlier] = readForComparing(db, [[last.hash, first.hash]]).flat()
  expect(after?.changes.length).toBeLessThan(30)
  expect(after?.changes).toContainEqual(last.whole.changes[900])
  expect(earlier?.changes).toContainEqual(changes[900])
})

test('the cuts of any length of content add up to it', () => {
  const source = noise(40_000)
  fc.assert(
    fc.property(fc.nat(20_000), fc.nat(20_000), (from, length) => {
      const bytes = source.subarray(from, from + length)
      return Buffer.concat([...cutBytes(bytes)]).equals(bytes)
    }),
  )
})

test.each(['one by one', 'all at once'])('what only a deleted snapshot held goes with it, %s', async (how) => {
  const { db, file, files, mark } = setUp()
  const [changes, bytes] = [await files(100), noise(200_000)]
  const secret = await mark([...changes, await file('z', Buffer.concat([bytes, Buffer.from('SECRET')]))])
  const other = await mark([...changes, await file('z', bytes)])
  async function drop({ id }: { id: string }): Promise<void> {
    if (how === 'one by one') return dropSnapshot(db, id, 'Gone.')
    db.run('DELETE FROM checkpoints WHERE id = ?', id)
    await collectUnused(db)
  }
  const holdsSecret = () => db.get(`SELECT 1 FROM pieces WHERE instr(brotli, CAST('SECRET' AS BLOB))`) !== undefined

  expect(holdsSecret()).toBe(true)
  await drop(secret)
  expect(holdsSecret()).toBe(false)
  expect(readSnapshot(db, other.hash)).toEqual(other.whole)
  expect([...blobsOf(other.whole)].filter((hash) => !readBlob(db, hash))).toEqual([])
  await drop(other)
  expect(inUse(db)).toEqual([])
})

test('a large blob of an earlier version is read, and a changed byte in it is noticed', () => {
  const { db } = setUp()
  const bytes = noise(50_000)
  const brotli = brotliCompressSync(bytes)
  db.run('INSERT INTO blobs VALUES (?, ?, ?)', hashOf(bytes), bytes.length, brotli)
  expect([readBlob(db, hashOf(bytes))?.equals(bytes), isSound(db)]).toEqual([true, true])
  brotli[1000] ^= 1
  db.run('UPDATE blobs SET brotli = ?', brotli)
  expect(() => readBlob(db, hashOf(bytes))).toThrow(GarbledValue)
  expect(isSound(db)).toBe(false)
})

test.each(['bytes', 'untracked'])(
  'a changed byte in a piece (%s) is noticed, and costs what it is in',
  async (kind) => {
    const path = join(scratchFolder(), 'sessions.db')
    const { db, file, files, mark } = setUp(path)
    const [changes, bytes] = [await files(100), noise(200_000)]
    const longer = Buffer.concat([bytes, Buffer.from('more')])
    const whole = await mark([...changes, await file('z', bytes)])
    const hurt = await mark([...changes, await file('z', longer)])
    expect(isSound(db)).toBe(true)
    const { id, brotli } = db.get('SELECT id, brotli FROM pieces WHERE kind = ? ORDER BY id DESC', kind)
    brotli[brotli.length - 9] ^= 1
    db.run('UPDATE pieces SET brotli = ? WHERE id = ?', brotli, id)
    db.run('DELETE FROM piece_blobs')
    expect(() => [readBlob(db, hashOf(longer)), readSnapshot(db, hurt.hash)]).toThrow(GarbledValue)
    expect(isSound(db)).toBe(false)
    db.connection.close()

    const fresh = openDatabase(':memory:')
    fresh.connection.pragma('foreign_keys = OFF')
    copyRows(openPages(path), fresh)
    await mendSnapshots(fresh)
    mendReferences(fresh)
    fresh.connection.pragma('foreign_keys = ON')
    await collectUnused(fresh)
    expect([isSound(fresh), fresh.all('PRAGMA foreign_key_check')]).toEqual([true, []])
    expect(readSnapshot(fresh, whole.hash)).toEqual(whole.whole)
    expect([...blobsOf(whole.whole)].filter((hash) => !readBlob(fresh, hash))).toEqual([])
    expect(hasBlob(fresh, hashOf(longer))).toBe(false)
    const left = readSnapshot(fresh, checkpointById(fresh, hurt.id)?.snapshot ?? '')?.changes.at(-1)?.worktree
    expect(left?.content.omitted).toBe(kind === 'bytes' ? 'unreadable' : undefined)
  },
)
