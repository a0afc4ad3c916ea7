import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { scratchFolder } from '../../../../../../tests/support/scratch.ts'
import { openDatabase, PAGE_SIZE } from '../database.ts'
import { migrations } from '../migrations/index.ts'
import { copyRows } from './copy.ts'
import { openPages } from './pages.ts'
import { DISPENSABLE, tablesOf } from './tables.ts'

const FIRST_RELEASED = 14
const VALUES = { TEXT: 'text', INTEGER: 1, BLOB: Buffer.alloc(1) }

/** For each table of a version, a row as its pages hold one. */
function rowsAt(version: number) {
  const old = new Sqlite(':memory:').exec(migrations.slice(0, version).join(';'))
  const tables = old.prepare(`SELECT name, wr FROM pragma_table_list WHERE type = 'table' AND strict`).all()
  return tables.map(({ name, wr }) => {
    const columns = old.prepare('SELECT * FROM pragma_table_info(?)').all(name)
    const key = columns.filter(({ pk }) => pk).sort((a, b) => a.pk - b.pk)
    const stored = wr ? [...key, ...columns.filter(({ pk }) => !pk)] : columns
    const isRowid = (column) => !wr && key.length === 1 && column === key[0] && column.type === 'INTEGER'
    const values = stored.map((column) => (isRowid(column) ? null : VALUES[column.type]))
    return { name, row: { rowid: wr ? undefined : 1, values } }
  })
}

// A damaged database is not migrated before it is salvaged, and SQLite leaves old rows as they were when a column is added.
test.each(migrations.map((_, index) => index + 1).slice(FIRST_RELEASED - 1))(
  'salvage takes the rows of every table of database %i',
  (version) => {
    const tables = tablesOf(openDatabase(':memory:'))
    const lost = rowsAt(version).filter(({ name, row }) => !tables.find((table) => table.name === name)?.fits(row))
    expect(lost.map(({ name }) => name).filter((name) => !DISPENSABLE.includes(name))).toEqual([])
  },
)

test('a table that an older database never had is not damaged', () => {
  const path = join(scratchFolder(), 'old.db')
  new Sqlite(path)
    .exec(`PRAGMA page_size = ${PAGE_SIZE}; BEGIN; ${migrations.slice(0, FIRST_RELEASED).join(';')}; COMMIT`)
    .close()
  const pages = openPages(path)
  expect(copyRows(pages, openDatabase(':memory:')).damaged).toEqual(new Set())
  pages.close()
})
