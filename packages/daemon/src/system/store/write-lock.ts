/**
 * Keeps writers apart without blocking a thread. SQLite's own lock has the last word, but waiting for that one would
 * stop the request thread for as long as a job writes.
 */
export interface WriteLock {
  /**
   * For work that stores blobs some time before the row that names them, which must not be taken for unused meanwhile.
   * Any number run at once. They must not be nested.
   */
  shared<T>(work: () => Promise<T>): Promise<T>
  /** For long writes, and for deleting blobs. Runs after the shared work under way, and before any asked for later. */
  exclusive<T>(work: () => T | Promise<T>): Promise<T>
  /** For a short write. Runs it at once, unless exclusive work is running: then straight after that. */
  whenFree<T>(work: () => T): Promise<T>
  /** Resolves when no shared work is under way, so that exclusive work that can wait holds none up behind a slow one. */
  lull(): Promise<void>
}

export function createWriteLock(): WriteLock {
  const sharing = new Set<Promise<unknown>>()
  let lastExclusive: Promise<unknown> = Promise.resolve()
  /** The short writes that are waiting. Undefined while no exclusive work runs. */
  let held: (() => void)[] | undefined

  async function hold<T>(work: () => T | Promise<T>): Promise<T> {
    held = []
    try {
      return await work()
    } finally {
      const waiting = held
      held = undefined
      for (const write of waiting) write()
    }
  }

  async function whenFree<T>(work: () => T): Promise<T> {
    return held ? new Promise((resolve) => held?.push(() => resolve(whenFree(work)))) : work()
  }

  return {
    shared(work) {
      const result = lastExclusive.then(work)
      const ended: Promise<unknown> = Promise.allSettled([result]).then(() => sharing.delete(ended))
      sharing.add(ended)
      return result
    },
    exclusive(work) {
      const result = Promise.all([lastExclusive, ...sharing]).then(() => hold(work))
      lastExclusive = Promise.allSettled([result])
      return result
    },
    whenFree,
    async lull() {
      while (sharing.size > 0) await Promise.all(sharing)
    },
  }
}
