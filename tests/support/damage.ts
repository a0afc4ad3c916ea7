import { createHash } from 'node:crypto'
import { closeSync, openSync, writeSync } from 'node:fs'
import Sqlite from 'better-sqlite3'
import { PAGE_SIZE } from '../../packages/daemon/src/system/store/database.ts'

/** The same bytes for the same seed. */
export function noise(seed: string | number, length: number): Buffer {
  return createHash('shake256', { outputLength: length }).update(String(seed)).digest()
}

export function overwrite(path: string, position: number, bytes: Buffer) {
  const file = openSync(path, 'r+')
  writeSync(file, bytes, 0, bytes.length, position)
  closeSync(file)
}

export function garble(path: string, pages: number[]) {
  for (const page of pages) overwrite(path, (page - 1) * PAGE_SIZE, noise(page, PAGE_SIZE))
}

/** The pages of a table or an index, the root first. */
export function pagesOf(path: string, name: string, type = '%'): number[] {
  const db = new Sqlite(path)
  const pages = db.prepare('SELECT pageno FROM dbstat WHERE name = ? AND pagetype LIKE ?').pluck().all(name, type)
  db.close()
  return pages.map(Number)
}
