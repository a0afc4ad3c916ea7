import type { JSX } from 'preact'
import type { Reach } from '../data/connection.ts'
import { Icon } from '../ui/icon.tsx'
import { type Filter, listLink, usageLink } from './route.ts'
import { SearchBox } from './search-box.tsx'
import { ThemeButton } from './theme-button.tsx'

const STATES: Record<Reach, { label: string; tone: string }> = {
  live: { label: 'Live', tone: 'running' },
  slow: { label: 'Slow', tone: 'waiting' },
  offline: { label: 'Offline', tone: 'error' },
}

interface Props {
  filter: Filter
  searching: boolean
  state: Reach
  inUsage: boolean
  searchAgain(): void
}

export function TopBar({ state, inUsage, ...search }: Props): JSX.Element {
  const { label, tone } = STATES[state]
  return (
    <header class="top-bar">
      <a class="brand" href={listLink()} aria-label="Handshake">
        <span class="logo">
          <Icon name="swap" />
        </span>
        <span class="wide">Handshake</span>
      </a>
      <SearchBox {...search} />
      <span class="status" role="status" data-tone={tone}>
        {label}
      </span>
      <a class="usage-link" href={usageLink()} aria-label="Usage" aria-current={inUsage && 'page'}>
        <Icon name="chart" />
        <span class="wide">Usage</span>
      </a>
      <ThemeButton />
    </header>
  )
}
