import type { Hit } from '../../src/history/search/search.ts'

/** Fresh hits with the known ones where they were, and the new ones after them. */
export function inOldOrder(fresh: Hit[], old: Hit[], perThread = Number.POSITIVE_INFINITY): Hit[] {
  const byKey = new Map(fresh.map((hit) => [hit.key, hit]))
  const byThread = Map.groupBy(fresh, ({ thread }) => thread)
  // A hit that is missing from a thread with no room for more has only been outranked.
  const outranked = ({ thread }: Hit): boolean => thread !== null && (byThread.get(thread)?.length ?? 0) >= perThread
  const kept = old.flatMap((hit) => byKey.get(hit.key) ?? (outranked(hit) ? hit : []))
  const known = new Set(old.map(({ key }) => key))
  return [...kept, ...fresh.filter(({ key }) => !known.has(key))]
}
