import { hash } from 'node:crypto'
import { setImmediate } from 'node:timers/promises'
import { type Compressed, compressPiece, decompress, GarbledValue } from './compression.ts'
import { cutList } from './cutting.ts'
import type { Database } from './database.ts'

/** A few milliseconds' work. */
const PIECES_A_SLICE = 64

/**
 * `bytes` are part of a file, and a `node` is a list of ids. The rest are a snapshot's: its `outline` without the
 * changes, and groups of `changes`, which are called `untracked` if they are all untracked files with stored content.
 */
export type PieceKind = 'bytes' | 'node' | 'outline' | 'changes' | 'untracked'

export interface NewPiece {
  kind: PieceKind
  content: Uint8Array
  /** Records what it names. Called only if it was not stored yet. */
  link?(id: number): void
}

export interface Leaf {
  id: number
  kind: PieceKind
}

/** What stands in the `brotli` of a blob or snapshot that is in pieces. */
export const IN_PIECES = Buffer.alloc(0)

/** Stores those that are new, and gives the id of the one piece that leads to them all. Call it in `db.lock.shared`. */
export async function putPieces(db: Database, pieces: Iterable<NewPiece>): Promise<number> {
  const ids: number[] = []
  const slice: NewPiece[] = []
  const store = (): number => ids.push(...db.transaction(() => slice.splice(0).map((piece) => putPiece(db, piece))))
  for (const piece of pieces) {
    if (slice.push(piece) < PIECES_A_SLICE) continue
    store()
    await setImmediate()
  }
  store()
  const [first, second] = ids
  if (first === undefined) throw new RangeError('There are no pieces to store.')
  if (second === undefined) return first
  const nodes = Array.from(cutList(ids, String), (children): NewPiece => {
    const content = Buffer.from(JSON.stringify(children))
    return { kind: 'node', content, link: (id) => linkChildren(db, id, children) }
  })
  return putPieces(db, nodes)
}

function putPiece(db: Database, { kind, content, link }: NewPiece): number {
  const digest = hash('sha256', content, 'buffer')
  const known = db.value<number>('SELECT id FROM pieces WHERE digest = ? AND kind = ?', digest, kind)
  if (known !== undefined) return known
  const sql = 'INSERT INTO pieces (kind, digest, size, brotli) VALUES (?, ?, ?, ?)'
  const id = Number(db.run(sql, kind, digest, content.length, compressPiece(content)).lastInsertRowid)
  link?.(id)
  return id
}

export function linkChildren(db: Database, parent: number, children: readonly number[]): void {
  for (const child of new Set(children)) db.run('INSERT INTO piece_links (parent, child) VALUES (?, ?)', parent, child)
}

export function readPiece(db: Database, id: number): Buffer {
  return decompress(db.get<Compressed>('SELECT brotli, size FROM pieces WHERE id = ?', id) ?? missing())
}

export function childrenOf(db: Database, node: number): number[] {
  return JSON.parse(readPiece(db, node).toString())
}

/** The pieces below a root, in order. `known` saves the work where several trees are read in one `db.reading`. */
export function leavesOf(db: Database, root: number | undefined, known = new Map<number, Leaf[]>()): Leaf[] {
  const id = root ?? missing()
  let leaves = known.get(id)
  if (!leaves) {
    const kind = kindOf(db, id)
    leaves = kind === 'node' ? childrenOf(db, id).flatMap((child) => leavesOf(db, child, known)) : [{ id, kind }]
    known.set(id, leaves)
  }
  return leaves
}

export function firstLeafOf(db: Database, id: number): number {
  return kindOf(db, id) === 'node' ? firstLeafOf(db, childrenOf(db, id)[0] ?? missing()) : id
}

function kindOf(db: Database, id: number): PieceKind {
  return db.value<PieceKind>('SELECT kind FROM pieces WHERE id = ?', id) ?? missing()
}

function missing(): never {
  throw new GarbledValue('A piece of a stored value is missing.')
}
