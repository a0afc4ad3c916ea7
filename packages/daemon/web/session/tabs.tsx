import type { JSX } from 'preact'
import { type Filter, type Place, sessionLink, type Tab, withList } from '../shell/route.ts'

interface Props {
  id: string
  names: readonly Tab[]
  place: Place
  list: Filter
}

/** Each tab's key is its number. */
export function Tabs({ id, names, place: { tab = 'conversation', message }, list }: Props): JSX.Element {
  const linkTo = (place: Place): string => withList(sessionLink(id, place), list)
  return (
    <div class="tabs">
      <nav aria-label="Session">
        {names.map((name, at) => (
          <a
            key={name}
            href={linkTo({ tab: name })}
            aria-current={name === tab && 'page'}
            aria-keyshortcuts={String(at + 1)}
            title={`Shortcut: ${at + 1}`}
          >
            {name.charAt(0).toUpperCase() + name.slice(1)}
          </a>
        ))}
      </nav>
      {tab === 'conversation' && (
        <a class="jump" href={linkTo({ message: message === 'last' ? undefined : 'last' })}>
          Jump to {message === 'last' ? 'start' : 'latest'}
        </a>
      )}
    </div>
  )
}
