import { useLayoutEffect, useState } from 'preact/hooks'
import { queryString } from '../data/api.ts'

export const tabs = ['conversation', 'checkpoints', 'brief', 'restore'] as const
export type Tab = (typeof tabs)[number]

export interface Filter {
  project?: string
  agent?: string
  /** The archived threads instead of the others. */
  archived?: boolean
  /** What to search for. */
  q?: string
}

export interface Place {
  tab?: Tab
  /** The message to open at. */
  message?: number | 'last'
  checkpoint?: string
  /** The agent to restore into, and whether it starts working at once. */
  agent?: string
  continue?: boolean
}

export type Route = ({ view: 'list' } & Filter) | ({ view: 'session'; id: string } & Place)

export function listLink({ project, agent, archived, q }: Filter = {}): string {
  return `#/${queryString({ project, agent, archived: archived || undefined, q })}`
}

export function sessionLink(id: string, place: Place = {}): string {
  const { tab = 'conversation', message, checkpoint, agent } = place
  const path = `#/session/${encodeURIComponent(id)}${tab === 'conversation' ? '' : `/${tab}`}`
  return path + queryString({ message, checkpoint, agent, continue: place.continue })
}

function parseRoute(hash: string): Route {
  const [, path = '', search] = /^#?([^?]*)(.*)$/s.exec(hash) ?? []
  const parameters = new URLSearchParams(search)
  const given = (name: string): string | undefined => parameters.get(name) || undefined
  const [, view, id, tab] = path.split('/')
  if (view !== 'session' || !id) {
    const archived = given('archived') === 'true'
    return { view: 'list', project: given('project'), agent: given('agent'), archived, q: given('q') }
  }
  const message = given('message') ?? ''
  return {
    view,
    // Unlike decodeURIComponent, this accepts a stray percent sign.
    id: new URLSearchParams(`id=${id}`).get('id') ?? id,
    tab: tabs.find((each) => each === tab),
    message: message === 'last' ? message : /^[1-9]\d*$/.test(message) ? Number(message) : undefined,
    checkpoint: given('checkpoint'),
    agent: given('agent'),
    continue: given('continue') === undefined ? undefined : given('continue') === 'true',
  }
}

const CHOSEN = 'chosen'

/** Puts a choice made within a view into the address. Unlike following `link`, it keeps the history, scroll and focus. */
export function choose(link: string): void {
  history.replaceState(history.state, '', link)
  dispatchEvent(new Event(CHOSEN))
}

export function useRoute(): Route {
  const [route, setRoute] = useState(() => parseRoute(location.hash))
  useLayoutEffect(() => {
    const read = (): void => setRoute(parseRoute(location.hash))
    const follow = (): void => {
      scrollTo(0, 0)
      read()
    }
    addEventListener('hashchange', follow)
    addEventListener(CHOSEN, read)
    return () => {
      removeEventListener('hashchange', follow)
      removeEventListener(CHOSEN, read)
    }
  }, [])
  return route
}
