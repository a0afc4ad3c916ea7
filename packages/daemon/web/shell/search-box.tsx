import type { JSX } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { Icon } from '../ui/icon.tsx'
import { moveFocus } from './keys.ts'
import { type Filter, listLink } from './route.ts'

const PAUSE_MS = 150

export function SearchBox({ filter, searching }: { filter: Filter; searching: boolean }): JSX.Element {
  const box = useRef<HTMLInputElement>(null)
  const timer = useRef<number | undefined>(undefined)
  const sent = useRef<string | undefined>(undefined)

  // The address lags behind the typing, so only a query that came from elsewhere replaces what is in the box.
  useLayoutEffect(() => {
    if (box.current && (filter.q ?? '') !== sent.current) box.current.value = filter.q ?? ''
    sent.current = undefined
  }, [filter.q])

  function search(): void {
    clearTimeout(timer.current)
    sent.current = box.current?.value.trim()
    location[searching ? 'replace' : 'assign'](listLink({ ...filter, q: sent.current }))
  }

  function onInput(): void {
    clearTimeout(timer.current)
    timer.current = window.setTimeout(search, PAUSE_MS)
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing || !box.current) return
    const shown = searching && box.current.value.trim() === filter.q
    if (event.key === 'ArrowDown' || (event.key === 'Enter' && shown)) moveFocus(1)
    else if (event.key === 'Enter') search()
    else if (event.key === 'Escape') {
      clearTimeout(timer.current)
      box.current.value = ''
      box.current.blur()
      if (searching) search()
    } else return
    event.preventDefault()
  }

  return (
    <search class="search-box">
      <Icon name="search" />
      <input
        ref={box}
        type="search"
        aria-label="Search messages"
        placeholder="Search messages, commands and paths"
        autocomplete="off"
        spellcheck={false}
        onInput={onInput}
        onKeyDown={onKeyDown}
      />
      <kbd class="wide">/</kbd>
    </search>
  )
}
