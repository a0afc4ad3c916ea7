import type { JSX } from 'preact'
import { Icon } from '../ui/icon.tsx'
import { type Filter, listLink } from './route.ts'
import { SearchBox } from './search-box.tsx'
import { ThemeButton } from './theme-button.tsx'

export function TopBar({
  filter,
  searching,
  offline,
}: {
  filter: Filter
  searching: boolean
  offline: boolean
}): JSX.Element {
  return (
    <header class="top-bar">
      <a class="brand" href={listLink()} aria-label="Handshake">
        <span class="logo">
          <Icon name="swap" />
        </span>
        <span class="wide">Handshake</span>
      </a>
      <SearchBox filter={filter} searching={searching} />
      <span class="status wide" data-tone={offline ? 'error' : 'running'}>
        {offline ? 'Offline' : 'Live'}
      </span>
      <ThemeButton />
    </header>
  )
}
