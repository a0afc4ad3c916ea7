import { PAGE_SIZE } from '../database.ts'
import type { Pages } from './pages.ts'
import { decodeRecord, type Value, varints } from './record.ts'

const [INDEX_INTERIOR, TABLE_INTERIOR, INDEX_LEAF, TABLE_LEAF] = [2, 5, 10, 13]
const FILE_HEADER = 100
const POINTER = 4

/** How much of a record stays on its page. */
const MIN_LOCAL = Math.floor(((PAGE_SIZE - 12) * 32) / 255) - 23
const MAX_LOCAL = { table: PAGE_SIZE - 35, index: Math.floor(((PAGE_SIZE - 12) * 64) / 255) - 23 }

/** An entry of an index, or of a table without rowids, has no rowid. */
export interface Row {
  rowid?: bigint
  values: Value[]
}

/** Stands for a row, or a page of them, that cannot be read. */
export const LOST = Symbol('lost')

/** Every row under a root. `visited` collects the pages, and keeps a bad pointer from leading in circles. */
export function* rowsUnder(pages: Pages, root: number, visited: Set<number>): Generator<Row | typeof LOST> {
  const node = visited.has(root) ? LOST : unlessGarbled(() => readNode(pages, root))
  if (node === LOST) return yield LOST
  visited.add(root)
  if (node.type !== TABLE_INTERIOR) for (const cell of node.cells) yield unlessGarbled(() => readRow(pages, node, cell))
  for (const child of node.children) yield* rowsUnder(pages, child, visited)
}

export function isTableLeaf(pages: Pages, page: number): boolean {
  return pages.read(page)[0] === TABLE_LEAF
}

interface Node {
  type: number
  bytes: Buffer
  /** Where each cell goes on after its child pointer, if it has one. */
  cells: number[]
  children: number[]
}

function readNode(pages: Pages, page: number): Node {
  const bytes = pages.read(page)
  const start = page === 1 ? FILE_HEADER : 0
  const type = bytes.readUInt8(start)
  const isLeaf = type === TABLE_LEAF || type === INDEX_LEAF
  if (!isLeaf && type !== TABLE_INTERIOR && type !== INDEX_INTERIOR) throw new RangeError('Not a page of a tree')
  const cells = Array.from({ length: bytes.readUInt16BE(start + 3) }, (_, index) =>
    bytes.readUInt16BE(start + (isLeaf ? 8 : 12) + 2 * index),
  )
  if (isLeaf) return { type, bytes, cells, children: [] }
  const children = [...cells, start + 8].map((at) => (at + POINTER <= PAGE_SIZE ? bytes.readUInt32BE(at) : 0))
  return { type, bytes, cells: cells.map((at) => at + POINTER), children }
}

function readRow(pages: Pages, { type, bytes }: Node, cell: number): Row {
  const header = varints(bytes, cell)
  const size = header.next()
  const rowid = type === TABLE_LEAF ? BigInt(header.next()) : undefined
  const end = header.at() + localBytes(size, type === TABLE_LEAF ? MAX_LOCAL.table : MAX_LOCAL.index)
  const local = bytes.subarray(header.at(), end)
  const rest = local.length < size ? overflow(pages, bytes.readUInt32BE(end), size - local.length) : []
  return { rowid, values: decodeRecord(Buffer.concat([local, ...rest], size)) }
}

function localBytes(size: number, most: number): number {
  if (size <= most) return size
  const filling = MIN_LOCAL + ((size - MIN_LOCAL) % (PAGE_SIZE - POINTER))
  return filling <= most ? filling : MIN_LOCAL
}

function overflow(pages: Pages, first: number, size: number): Buffer[] {
  const chain = new Map<number, Buffer>()
  for (let page = first; chain.size * (PAGE_SIZE - POINTER) < size; ) {
    if (page < 2 || page > pages.count || chain.has(page)) throw new RangeError('The record breaks off')
    const bytes = pages.read(page)
    chain.set(page, bytes.subarray(POINTER))
    page = bytes.readUInt32BE(0)
  }
  return [...chain.values()]
}

/** Garbage shows as a read beyond its page, or as one of the checks here. */
function unlessGarbled<T>(read: () => T): T | typeof LOST {
  try {
    return read()
  } catch (error) {
    if (error instanceof RangeError) return LOST
    throw error
  }
}
