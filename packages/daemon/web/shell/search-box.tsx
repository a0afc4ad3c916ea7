import type { JSX } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { Icon } from '../ui/icon.tsx'
import { moveFocus } from './keys.ts'
import { type Filter, listLink } from './route.ts'

const PAUSE_MS = 150

interface Props {
  filter: Filter
  searching: boolean
  searchAgain(): void
}

export function SearchBox({ filter, searching, searchAgain }: Props): JSX.Element {
  const box = useRef<HTMLInputElement>(null)
  const timer = useRef<number | undefined>(undefined)
  const sent = useRef<string | undefined>(undefined)

  // The address lags behind the typing, so only a query that came from elsewhere replaces what is in the box.
  useLayoutEffect(() => {
    if (box.current && (filter.q ?? '') !== sent.current) box.current.value = filter.q ?? ''
    sent.current = undefined
  }, [filter.q])

  function stopWaiting(): void {
    clearTimeout(timer.current)
    timer.current = undefined
  }

  function search(): void {
    stopWaiting()
    sent.current = box.current?.value.trim()
    location[searching ? 'replace' : 'assign'](listLink({ ...filter, q: sent.current }))
  }

  function onInput(): void {
    stopWaiting()
    timer.current = window.setTimeout(search, PAUSE_MS)
  }

  /** A search that is still waiting would otherwise pull the page back from wherever the user has gone. */
  function onBlur(): void {
    if (timer.current !== undefined) search()
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing || !box.current) return
    const shown = searching && box.current.value.trim() === filter.q
    if (event.key === 'ArrowDown') moveFocus(1)
    else if (event.key === 'Enter' && shown) searchAgain()
    else if (event.key === 'Enter') search()
    else if (event.key === 'Escape') {
      stopWaiting()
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
        placeholder="Search messages, titles and notes"
        autocomplete="off"
        spellcheck={false}
        onInput={onInput}
        onBlur={onBlur}
        onKeyDown={onKeyDown}
      />
      <kbd class="wide">/</kbd>
    </search>
  )
}
