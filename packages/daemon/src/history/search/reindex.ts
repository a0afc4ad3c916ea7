import type { Database } from '../../system/store/database.ts'
import { compactIndex, indexTails, searchBacklog } from '../../system/store/search-index.ts'

export interface ReindexNeeds {
  db: Database
  progress(done: number, total: number): void
}

/** Brings an older index up to date, a session at a time. It can be searched throughout. */
export async function reindex({ db, progress }: ReindexNeeds, _: null): Promise<void> {
  const sessions = searchBacklog(db)
  for (const [done, session] of sessions.entries()) {
    progress(done, sessions.length)
    await db.lock.exclusive(() => indexTails(db, session))
  }
  await db.lock.exclusive(() => compactIndex(db))
}
