export interface Hashed {
  size: number
  hash: string
}

/** The hashes of what was read lately, under keys that change whenever the bytes do. */
export interface HashCache {
  get(key: string): Hashed | undefined
  set(key: string, content: Hashed): void
}

/** When it is full, the entry that has gone unused for longest makes room. */
export function createHashCache(capacity = 20_000): HashCache {
  const entries = new Map<string, Hashed>()

  function set(key: string, content: Hashed): void {
    entries.delete(key)
    entries.set(key, content)
    for (const oldest of entries.keys()) {
      if (entries.size <= capacity) break
      entries.delete(oldest)
    }
  }

  function get(key: string): Hashed | undefined {
    const content = entries.get(key)
    if (content) set(key, content)
    return content
  }

  return { get, set }
}
