import { statSync } from 'node:fs'

/** File times are coarse, so a write that follows another closely may leave the same one. */
const SETTLED_AFTER = 2000

/** Remembers what was listed from a database until the file changes, so that an idle sweep costs no query. */
export function whileUnchanged<T>(list: (path: string) => Iterable<T>): (path: string) => Generator<T> {
  const remembered = new Map<string, { stamp: string; items: T[] }>()
  return function* (path) {
    const stamp = stampOf(path)
    const known = remembered.get(path)
    if (known && known.stamp === stamp) return yield* known.items
    const items: T[] = []
    for (const item of list(path)) {
      items.push(item)
      yield item
    }
    if (stamp) remembered.set(path, { stamp, items })
  }
}

/** Nothing for a database that was written a moment ago. An empty log is one that a reader made. */
function stampOf(database: string): string | undefined {
  const files = [database, `${database}-wal`]
    .flatMap((path) => statSync(path, { throwIfNoEntry: false }) ?? [])
    .filter(({ size }) => size > 0)
  if (files.some(({ mtimeMs }) => Math.abs(Date.now() - mtimeMs) < SETTLED_AFTER)) return undefined
  return files.map(({ ino, size, mtimeMs }) => `${ino}:${size}:${mtimeMs}`).join()
}
