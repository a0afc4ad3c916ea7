import type { Database } from '../../system/store/database.ts'
import { carriedAmong } from '../../system/store/imports.ts'
import { type Index, indexRows, type Unindexed } from '../../system/store/search-index.ts'
import { collectUnused } from '../../system/store/unused.ts'

/** The most messages that wait to be indexed together. */
const MOST_UNINDEXED = 2000

/** Stores file contents, which takes time, and gives the write that names them. */
export type Plan<Result> = () => Promise<(index: Index) => Result>

/** Carries out a plan under the write lock, with its write in one transaction. A failure leaves nothing behind. */
export async function written<Result>(db: Database, plan: Plan<Result>): Promise<Result> {
  const unindexed: Unindexed[] = []
  function index(rows: Unindexed[]): void {
    if (unindexed.push(...rows) >= MOST_UNINDEXED) indexOwn(db, unindexed.splice(0))
  }
  try {
    return await db.lock.exclusive(async () => {
      const write = await plan()
      return db.transaction(() => {
        const result = write(index)
        indexOwn(db, unindexed)
        return result
      })
    })
  } catch (error) {
    await collectUnused(db)
    throw error
  }
}

/** A message may have turned out to be carried while it waited, and is then found only where it was first said. */
function indexOwn(db: Database, rows: Unindexed[]): void {
  const ids = rows.map(([id]) => id)
  const carried = carriedAmong(db, ids)
  const own = rows.filter(([id]) => !carried.has(id))
  indexRows(db, own)
}
