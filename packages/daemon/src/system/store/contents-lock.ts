/** Blobs and snapshots are stored some time before the row that names them, and must not be taken for unused meanwhile. */
export interface ContentsLock {
  /** Any number run at once. They must not be nested. */
  adding<T>(work: () => Promise<T>): Promise<T>
  /** Runs after the additions under way, and before any that are asked for later. */
  removing<T>(work: () => T): Promise<T>
  /** Resolves when no addition is under way, so that a removal that can wait holds none up behind a slow one. */
  lull(): Promise<void>
}

export function createContentsLock(): ContentsLock {
  const additions = new Set<Promise<unknown>>()
  let removal: Promise<unknown> = Promise.resolve()
  return {
    adding(work) {
      const result = removal.then(work)
      const ended: Promise<unknown> = Promise.allSettled([result]).then(() => additions.delete(ended))
      additions.add(ended)
      return result
    },
    async lull() {
      while (additions.size > 0) await Promise.all(additions)
    },
    removing(work) {
      const result = Promise.all([removal, ...additions]).then(work)
      removal = Promise.allSettled([result])
      return result
    },
  }
}
