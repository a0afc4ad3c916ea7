import { hashOf } from '../../model/hash.ts'
import { blobsOf, type ChangedPath, type Snapshot } from '../../model/snapshot.ts'
import { type Compressed, compress, decompress, verified } from './compression.ts'
import { cutList } from './cutting.ts'
import type { Database } from './database.ts'
import { firstLeafOf, IN_PIECES, type Leaf, leavesOf, type NewPiece, putPieces, readPiece } from './pieces.ts'

/** A longer list of changes is stored in groups, which the snapshots before and after it share. */
const LONGEST_WHOLE = 16

/** Stores a snapshot unless an identical one is there, and gives its id. Its blobs must be stored already. */
export async function putSnapshot(db: Database, snapshot: Snapshot): Promise<string> {
  const json = Buffer.from(JSON.stringify(snapshot))
  const hash = hashOf(json)
  if (db.get('SELECT 1 FROM snapshots WHERE hash = ?', hash)) return hash
  const root = snapshot.changes.length > LONGEST_WHOLE ? await putPieces(db, piecesOf(db, snapshot)) : undefined
  const brotli = root === undefined ? await compress(json) : IN_PIECES
  db.transaction(() => {
    const sql = 'INSERT OR IGNORE INTO snapshots (hash, size, brotli) VALUES (?, ?, ?)'
    const added = db.run(sql, hash, json.length, brotli)
    if (added.changes === 0) return
    if (root === undefined) linkSnapshot(db, Number(added.lastInsertRowid), snapshot)
    else db.run('INSERT INTO snapshot_roots (hash, piece) VALUES (?, ?)', hash, root)
  })
  return hash
}

function* piecesOf(db: Database, snapshot: Snapshot): Generator<NewPiece> {
  yield { kind: 'outline', content: Buffer.from(JSON.stringify({ ...snapshot, changes: [] })) }
  for (const changes of cutList(snapshot.changes, ({ path }) => path)) {
    const kind = changes.every(isStoredUntracked) ? 'untracked' : 'changes'
    yield { kind, content: Buffer.from(JSON.stringify(changes)), link: (id) => linkChanges(db, id, changes) }
  }
}

function isStoredUntracked({ inHead, worktree }: ChangedPath): boolean {
  return !inHead && 'content' in worktree && 'hash' in worktree.content
}

/** For one that is stored whole. */
export function linkSnapshot(db: Database, id: number, snapshot: Snapshot): void {
  for (const blob of blobsOf(snapshot)) {
    db.run('INSERT OR IGNORE INTO snapshot_blobs (snapshot, blob) VALUES (?, ?)', id, blob)
  }
}

export function linkChanges(db: Database, piece: number, changes: ChangedPath[]): void {
  for (const blob of blobsOf({ changes })) {
    db.run('INSERT INTO piece_blobs (piece, digest) VALUES (?, unhex(?))', piece, blob)
  }
}

export function readSnapshot(db: Database, id: string): Snapshot | undefined {
  return db.reading(() => {
    const row = db.get<Compressed>('SELECT brotli, size FROM snapshots WHERE hash = ?', id)
    if (!row) return undefined
    if (row.brotli.length > 0) return JSON.parse(verified(decompress(row), id).toString())
    const snapshot = joined(leavesOf(db, rootOf(db, id)), ({ id }) => readPiece(db, id).toString())
    verified(JSON.stringify(snapshot), id)
    return snapshot
  })
}

/**
 * Reads each of some snapshots with the one that it is to be compared with. Both lack groups of untracked files that
 * are the same in both, so the work follows the change. Such a snapshot is good for nothing but that comparison.
 */
export function readForComparing(
  db: Database,
  pairs: readonly [id: string | null, other: string | null][],
): [Snapshot | undefined, Snapshot | undefined][] {
  const trees = new Map<number, Leaf[]>()
  const texts = new Map<number, string>()
  function textOf({ id }: Leaf): string {
    const text = texts.get(id) ?? readPiece(db, id).toString()
    texts.set(id, text)
    return text
  }
  function leavesIn(id: string | null): Leaf[] | undefined {
    const root = id === null ? undefined : rootOf(db, id)
    return root === undefined ? undefined : leavesOf(db, root, trees)
  }
  function read(id: string | null, otherId: string | null): Snapshot | undefined {
    const leaves = leavesIn(id)
    if (!leaves) return id === null ? undefined : readSnapshot(db, id)
    const shared = new Set(otherId === null ? leaves : leavesIn(otherId))
    const own = leaves.filter((leaf) => leaf.kind !== 'untracked' || !shared.has(leaf))
    return joined(own, textOf)
  }
  return db.reading(() => pairs.map(([one, other]) => [read(one, other), read(other, one)]))
}

/** All but the changes, which may be missing. */
export function readOutline(db: Database, id: string | null): Snapshot | undefined {
  if (id === null) return undefined
  return db.reading(() => {
    const root = rootOf(db, id)
    return root === undefined ? readSnapshot(db, id) : JSON.parse(readPiece(db, firstLeafOf(db, root)).toString())
  })
}

function rootOf(db: Database, id: string): number | undefined {
  return db.value('SELECT piece FROM snapshot_roots WHERE hash = ?', id)
}

function joined(leaves: readonly Leaf[], textOf: (leaf: Leaf) => string): Snapshot {
  const [outline, ...groups] = leaves.map((leaf) => JSON.parse(textOf(leaf)))
  return { ...outline, changes: groups.flat() }
}
