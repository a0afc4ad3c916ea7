import type { Database } from '../database.ts'
import { isTableLeaf, LOST, type Row, rowsUnder } from './btree.ts'
import { isFree, type Pages } from './pages.ts'
import type { Value } from './record.ts'
import { type Table, tablesOf } from './tables.ts'

export interface Salvaged {
  /** The tables that may have lost rows. */
  damaged: Set<string>
  /** What is left of an index, which may remember rows that its table has lost. */
  entriesOf(index: string): Value[][]
}

/** Copies every sound row into an empty database, apart from the search index. Foreign keys must be off. */
export function copyRows(pages: Pages, db: Database): Salvaged {
  const { roots, isWhole } = rootsIn(pages)
  const visited = new Set<number>()
  const rowsOf = (name: string, seen: Set<number>): Iterable<Row | typeof LOST> =>
    rowsUnder(pages, roots.get(name) ?? 0, seen)

  function copy(table: Table): boolean {
    let whole = true
    for (const row of rowsOf(table.name, visited)) if (row === LOST || !table.add(row)) whole = false
    return whole
  }

  // An older database has lost nothing by lacking a table.
  const damaged = tablesOf(db).filter((table) => (roots.has(table.name) || !isWhole) && !copy(table))
  for (const row of damaged.length > 0 ? strayRows(pages, visited) : []) {
    const [table, rival] = damaged.filter(({ fits }) => fits(row))
    if (!rival) table?.add(row)
  }
  return {
    damaged: new Set(damaged.map(({ name }) => name)),
    entriesOf: (index) => [...rowsOf(index, new Set())].flatMap((row) => (row === LOST ? [] : [row.values])),
  }
}

/** The rows that no tree leads to any more, because a page above them is gone. Only their shape says what they are. */
function* strayRows(pages: Pages, visited: Set<number>): Generator<Row> {
  for (let page = 2; page <= pages.count; page++) {
    if (visited.has(page) || !isTableLeaf(pages, page) || isFree(pages, page)) continue
    for (const row of rowsUnder(pages, page, visited)) if (row !== LOST) yield row
  }
}

/** The first page of each table and index. The schema is itself a table, whose root is page 1. */
function rootsIn(pages: Pages): { roots: Map<string, number>; isWhole: boolean } {
  const roots = new Map<string, number>()
  function note({ values: [type, name, , root] }: Row): void {
    const isTree = (type === 'table' || type === 'index') && typeof name === 'string' && typeof root === 'bigint'
    if (isTree && !roots.has(name)) roots.set(name, Number(root))
  }

  const visited = new Set<number>()
  const rows = [...rowsUnder(pages, 1, visited)]
  for (const row of rows) if (row !== LOST) note(row)
  const isWhole = !rows.includes(LOST)
  if (!isWhole) for (const row of strayRows(pages, visited)) note(row)
  return { roots, isWhole }
}
