import { createContext } from 'preact'
import { useContext, useLayoutEffect, useRef } from 'preact/hooks'
import type { Hit } from '../../src/history/search/search.ts'
import { get, type Input } from '../data/api.ts'
import { type PagedList, usePages } from '../data/pages.ts'
import { inOldOrder } from './old-order.ts'

const PAGE = 30
const REST_MS = 2000

/** How often the user has asked for the search on screen again. */
export const Repeats = createContext(0)

export function searchKey(search: Input<'search'>): string {
  return JSON.stringify(search)
}

/** Hits that follow what is saved. While they are being read they keep their order, until they are asked for again. */
export function useSearch(search: Input<'search'>): PagedList<Hit> {
  const list = usePages(searchKey(search), {
    size: PAGE,
    live: true,
    restMs: REST_MS,
    read: (page, signal) => get('search', { ...search, ...page }, signal),
    identify: ({ key }) => key,
    arrange: (fresh, old) => (isBeingRead() ? inOldOrder(fresh, old, search.perThread) : fresh),
  })
  const repeats = useContext(Repeats)
  const answered = useRef(repeats)
  useLayoutEffect(() => {
    if (answered.current !== repeats) list.reload()
    answered.current = repeats
  }, [repeats])
  return list
}

function isBeingRead(): boolean {
  return scrollY > 0 || document.querySelector('.results:is(:hover, :focus-within)') !== null
}
