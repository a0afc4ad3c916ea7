import type { Database } from './database.ts'
import { type Index, indexRows, type Unindexed } from './search-index.ts'

/** Runs `write` in a transaction, and resolves once that is committed. `write` may be rolled back and run again. */
export type Commit = <T>(write: (index: Index) => T) => Promise<T>

interface Member {
  /** Gives the way to hand over its result. */
  write(index: Index): () => void
  reject(error: unknown): void
}

/**
 * The writes of one turn of the event loop share a transaction, so the further an import falls behind, the cheaper each
 * gets: every commit rewrites the same index pages and adds a segment to the search index.
 */
export function groupCommit(db: Database): Commit {
  const waiting: Member[] = []
  return (write) =>
    new Promise((resolve, reject) => {
      if (waiting.length === 0) setImmediate(() => db.lock.whenFree(() => commit(db, waiting.splice(0))))
      waiting.push({
        reject,
        write(index) {
          const result = write(index)
          return () => resolve(result)
        },
      })
    })
}

function commit(db: Database, group: Member[]): void {
  try {
    const answers = db.transaction(() => {
      const unindexed: Unindexed[][] = []
      const written = group.map(({ write }) => write((rows) => unindexed.push(rows)))
      indexRows(db, unindexed.flat())
      return written
    })
    for (const answer of answers) answer()
  } catch (error) {
    // One write's failure must not cost the others.
    for (const member of group) {
      if (group.length > 1) commit(db, [member])
      else member.reject(error)
    }
  }
}
