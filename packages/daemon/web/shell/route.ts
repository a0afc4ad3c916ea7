import { queryString } from '../data/api.ts'
import type { UsageChoices } from '../usage/choices.ts'

export const tabs = ['conversation', 'checkpoints', 'brief', 'restore', 'changes'] as const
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
  /** A query whose words are marked in that message, or in the brief. */
  words?: string
  checkpoint?: string
  /** The agent to restore into, and whether it starts working at once. */
  agent?: string
  continue?: boolean
  /** Where to carry on, if not in the session's own directory. */
  dir?: string
  /** The checkpoint that undoes the rewind which was just made here. */
  undo?: string
}

export type Route =
  | ({ view: 'list' } & Filter)
  | ({ view: 'session'; id: string; list?: Filter } & Place)
  | ({ view: 'usage' } & UsageChoices)

export function listLink({ project, agent, archived, q }: Filter = {}): string {
  return `#/${queryString({ project, agent, archived: archived || undefined, q })}`
}

export function usageLink({ days, tokens }: UsageChoices = {}): string {
  return `#/usage${queryString({ days, tokens })}`
}

export function sessionLink(id: string, place: Place = {}): string {
  const { tab = 'conversation', message, words, checkpoint, agent, dir, undo } = place
  const path = `#/session/${encodeURIComponent(id)}${tab === 'conversation' ? '' : `/${tab}`}`
  return path + queryString({ message, words, checkpoint, agent, dir, continue: place.continue, undo })
}

/** A link to a session that also names the list to go back to. */
export function withList(link: string, list: Filter): string {
  const [path = '', search] = link.split(/\?(.*)/s)
  return (
    path + queryString({ ...Object.fromEntries(new URLSearchParams(search)), list: listLink(list).slice('#/?'.length) })
  )
}

/** The list that a route shows, or was reached from. */
export function listOf(route: Route): Filter {
  return route.view === 'list' ? route : route.view === 'session' ? (route.list ?? {}) : {}
}

function parseFilter(search: string | undefined): Filter {
  const parameters = new URLSearchParams(search)
  const given = (name: string): string | undefined => parameters.get(name) || undefined
  return { project: given('project'), agent: given('agent'), archived: given('archived') === 'true', q: given('q') }
}

export function parseRoute(hash: string): Route {
  const [, path = '', search] = /^#?([^?]*)(.*)$/s.exec(hash) ?? []
  const parameters = new URLSearchParams(search)
  const given = (name: string): string | undefined => parameters.get(name) || undefined
  const [, view, id, tab] = path.split('/')
  if (view === 'usage') return { view, days: given('days'), tokens: given('tokens') }
  if (view !== 'session' || !id) return { view: 'list', ...parseFilter(search) }
  const message = given('message') ?? ''
  return {
    view,
    // Unlike decodeURIComponent, this accepts a stray percent sign.
    id: new URLSearchParams(`id=${id}`).get('id') ?? id,
    list: given('list') === undefined ? undefined : parseFilter(given('list')),
    tab: tabs.find((each) => each === tab),
    message: message === 'last' ? message : /^[1-9]\d*$/.test(message) ? Number(message) : undefined,
    words: given('words'),
    checkpoint: given('checkpoint'),
    undo: given('undo'),
    dir: given('dir'),
    agent: given('agent'),
    continue: given('continue') === undefined ? undefined : given('continue') === 'true',
  }
}

export const CHOSEN = 'chosen'

/** Puts a choice made within a view into the address. Unlike following `link`, it keeps the history, scroll and focus. */
export function choose(link: string): void {
  const route = parseRoute(location.hash)
  history.replaceState(history.state, '', route.view === 'session' ? withList(link, listOf(route)) : link)
  dispatchEvent(new Event(CHOSEN))
}
