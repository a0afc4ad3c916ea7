import { type Resource, useResource } from './resource.ts'

/** A refresh reads again at most this many pages, however far the list has been scrolled. */
const REFRESHED_PAGES = 4

export interface Pages<Item> {
  items: Item[]
  more: boolean
}

export interface PagedList<Item> extends Resource<Pages<Item>> {
  loadMore(): void
}

interface Source<Item> {
  size: number
  live: boolean
  read(page: { limit: number; offset: number }): Promise<Item[]>
  identify(item: Item): string | number
}

/** A list that is read a page at a time. Items can move between pages meanwhile, so each is kept once. */
export function usePages<Item>(key: string, { size, live, read, identify }: Source<Item>): PagedList<Item> {
  async function page(offset: number, limit: number): Promise<Pages<Item>> {
    const items = await read({ offset, limit: limit + 1 })
    return { items: items.slice(0, limit), more: items.length > limit }
  }

  function join(first: Item[], { items, more }: Pages<Item>): Pages<Item> {
    const known = new Set(first.map(identify))
    return { items: [...first, ...items.filter((item) => !known.has(identify(item)))], more }
  }

  async function refresh(old: Pages<Item>): Promise<Pages<Item>> {
    const fresh = await page(0, Math.min(Math.max(old.items.length, size), size * REFRESHED_PAGES))
    return fresh.more && old.items.length > fresh.items.length ? join(fresh.items, old) : fresh
  }

  const list = useResource(key, () => page(0, size), live ? refresh : undefined)
  const items = list.value?.items ?? []
  return { ...list, loadMore: () => list.update(async () => join(items, await page(items.length, size))) }
}
