import { codeOf } from '@handshake/core/errors'
import { hashOf } from '../../../model/hash.ts'
import { decompress, GarbledValue } from '../compression.ts'
import type { Database } from '../database.ts'
import { JSON_COLUMNS } from '../soundness.ts'
import type { Row } from './btree.ts'
import type { Value } from './record.ts'

/** A table of the new database, ready to take the old one's rows. */
export interface Table {
  name: string
  /** Whether a row has this table's columns, by number and type. */
  fits(row: Row): boolean
  /** Says whether the row was sound. */
  add(row: Row): boolean
}

interface Column {
  name: string
  type: string
  required: number
  isRowid: number
}

/**
 * Signs of a stall and the lengths of a plan's windows come again by themselves, a recovery indexes every session and
 * adds up its tokens, and one can be compacted twice. A lane's start matters only until its agent has begun.
 */
export const DISPENSABLE = ['signs', 'search_backlog', 'compacted', 'token_sums', 'lane_starts', 'window_lengths']

export function tablesOf(db: Database): Table[] {
  return db
    .all<{ name: string; wr: number }>(`SELECT name, wr FROM pragma_table_list WHERE type = 'table' AND strict`)
    .filter(({ name }) => !DISPENSABLE.includes(name))
    .map(({ name, wr }) => tableNamed(db, name, wr === 0))
}

function tableNamed(db: Database, name: string, hasRowid: boolean): Table {
  // A table without rowids stores its key first.
  const columns = db.all<Column>(
    `SELECT name, type, "notnull" AS required, :hasRowid AND pk AND type = 'INTEGER' AND max(pk) OVER () = 1 AS isRowid
     FROM pragma_table_info(:name)
     ORDER BY iif(:hasRowid OR NOT pk, 1000 + cid, pk)`,
    { name, hasRowid: Number(hasRowid) },
  )
  const stored = columns.filter(({ isRowid }) => !isRowid).map((column) => column.name)
  const names = hasRowid ? ['rowid', ...stored] : stored
  const insert = `INSERT OR IGNORE INTO ${name} (${names}) VALUES (${names.map((each) => `:${each}`)})`
  const fits = ({ rowid, values }: Row): boolean =>
    (rowid !== undefined) === hasRowid &&
    values.length === columns.length &&
    columns.every((column, index) => suits(column, values[index] ?? null))

  return {
    name,
    fits,
    add(row) {
      const fields = Object.fromEntries(columns.map((column, index) => [column.name, row.values[index]]))
      return fits(row) && isSound(name, fields) && db.run(insert, { ...fields, rowid: row.rowid }).changes > 0
    },
  }
}

function suits({ type, required, isRowid }: Column, value: Value): boolean {
  if (value === null) return !required
  return !isRowid && type === (Buffer.isBuffer(value) ? 'BLOB' : typeof value === 'string' ? 'TEXT' : 'INTEGER')
}

/** Pages carry no checksum, so garbage inside a long value shows only when the value is used. */
function isSound(table: string, fields: Record<string, Value | undefined>): boolean {
  const { brotli, size, digest } = fields
  const hash = Buffer.isBuffer(digest) ? digest.toString('hex') : fields.hash
  try {
    for (const name of JSON_COLUMNS[table] ?? []) if (typeof fields[name] === 'string') JSON.parse(fields[name])
    if (!Buffer.isBuffer(brotli)) return true
    // It is in pieces, and is checked once those are here.
    if (brotli.length === 0 && fields.hash !== undefined) return true
    const content = decompress({ brotli, size: Number(size) })
    return hash === undefined || hash === hashOf(content)
  } catch (error) {
    if (error instanceof GarbledValue || error instanceof SyntaxError || codeOf(error)) return false
    throw error
  }
}
