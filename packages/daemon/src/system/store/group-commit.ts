import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Database } from './database.ts'
import { type Index, indexRows, type Unindexed } from './search-index.ts'

/** Runs `write` in a transaction, and resolves once that is committed. `write` may be rolled back and run again. */
export type Commit = <T>(write: (index: Index) => T) => Promise<T>

/** The longest that a write waits for others to share its transaction. */
const PATIENCE = 200
/** A request takes several turns of the event loop, and would otherwise wait for a commit in each of them. */
const TURNS_A_REQUEST = 4

interface Member {
  /** Gives the way to hand over its result. */
  write(index: Index): () => void
  reject(error: unknown): void
}

/**
 * The writes of a few turns of the event loop share a transaction, and so do those that follow while `isMoreComing`. That makes
 * each cheaper: every commit rewrites the same index pages and adds a segment to the search index.
 */
export function groupCommit(db: Database, isMoreComing = (): boolean => false): Commit {
  const waiting: Member[] = []
  let deadline: NodeJS.Timeout | undefined
  let isDue = false

  async function close(): Promise<void> {
    clearTimeout(deadline)
    isDue = true
    for (let turn = 0; turn < TURNS_A_REQUEST; turn++) await nextTurn()
    await db.lock.whenFree(() => {
      isDue = false
      commit(db, waiting.splice(0))
    })
  }

  return (write) =>
    new Promise((resolve, reject) => {
      if (!isDue && !isMoreComing()) void close()
      else if (waiting.length === 0) deadline = setTimeout(close, PATIENCE)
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
