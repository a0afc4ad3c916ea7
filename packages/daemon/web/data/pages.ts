import { useContext, useLayoutEffect } from 'preact/hooks'
import { type Resource, useResource } from './resource.ts'
import { CurrentSpot } from './spot.ts'

/** On a return, so many further pages are read at most to find the item that was last: it may be gone. */
const PAGES_SOUGHT = 2

export interface Pages<Item> {
  items: Item[]
  more: boolean
  /** Where the next page begins. */
  end: number
}

export interface PagedList<Item> extends Resource<Pages<Item>> {
  loadMore(): void
  /** Reads what is loaded again, in the source's own order. */
  reload(): void
}

interface Source<Item> {
  size: number
  live: boolean
  /** The least time between refreshes. */
  restMs?: number
  read(page: { limit: number; offset: number }, signal: AbortSignal): Promise<Item[]>
  identify(item: Item): string | number
  /** What to show after a refresh, if not just the fresh items. */
  arrange?(fresh: Item[], old: Item[]): Item[]
}

/**
 * A list that is read a page at a time, and as far as before when its view is returned to. Items can move between pages
 * meanwhile, so each is kept once.
 */
export function usePages<Item>(key: string, source: Source<Item>): PagedList<Item> {
  const { size, live, restMs, read, identify, arrange } = source
  const { lengths, lasts } = useContext(CurrentSpot)

  async function page(offset: number, limit: number, signal: AbortSignal): Promise<Pages<Item>> {
    const found = await read({ offset, limit: limit + 1 }, signal)
    const items = found.slice(0, limit)
    return { items, more: found.length > limit, end: offset + items.length }
  }

  function without(known: Item[], items: Item[]): Item[] {
    const names = new Set(known.map(identify))
    return items.filter((item) => !names.has(identify(item)))
  }

  async function extend({ items, end }: Pages<Item>, count: number, signal: AbortSignal): Promise<Pages<Item>> {
    const next = await page(end, count, signal)
    return { ...next, items: [...items, ...without(items, next.items)] }
  }

  function load(signal: AbortSignal): Promise<Pages<Item>> {
    return page(0, Math.max(size, lengths.get(key) ?? 0), signal)
  }

  /** Newcomers may have pushed what was read beyond its old length. */
  async function resume(signal: AbortSignal): Promise<Pages<Item>> {
    const last = lasts.get(key)
    const fallsShort = ({ items, more }: Pages<Item>): boolean =>
      more && last !== undefined && !items.some((item) => identify(item) === last)
    let pages = await load(signal)
    for (let sought = 0; sought < PAGES_SOUGHT && fallsShort(pages); sought++) pages = await extend(pages, size, signal)
    return pages
  }

  async function refresh(old: Pages<Item>, signal: AbortSignal): Promise<Pages<Item>> {
    const first = await load(signal)
    // Newcomers must not push the last items out from under the reader.
    const pushedOut = first.more ? without(first.items, old.items).length : 0
    const newcomers = Math.min(pushedOut, without(old.items, first.items).length)
    const fresh = newcomers > 0 ? await extend(first, newcomers, signal) : first
    return arrange ? { ...fresh, items: arrange(fresh.items, old.items) } : fresh
  }

  const list = useResource(key, resume, live ? refresh : undefined, restMs)
  const { value, update } = list
  useLayoutEffect(() => {
    const last = value?.items.at(-1)
    if (value) lengths.set(key, value.end)
    if (last) lasts.set(key, identify(last))
  })
  return {
    ...list,
    loadMore: () => value && update((signal) => extend(value, size, signal)),
    reload: () => update(load),
  }
}
