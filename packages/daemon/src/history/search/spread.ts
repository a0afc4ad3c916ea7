import type { Term } from '../../model/search-words.ts'
import type { Database } from '../../system/store/database.ts'
import { newestMatches, type Scope } from '../../system/store/search-queries.ts'
import type { Thread } from '../sessions/threads.ts'
import { holds, messagePlace, type Place, type Writing } from './places.ts'
import type { QueryTerm } from './query.ts'
import { groupOf, type ThreadFinder } from './thread-finder.ts'

/** A term with this many matches is common. Its older ones are sought only in the most promising threads. */
const COMMON = 2000
const PROMISING = 300

export interface Search {
  db: Database
  terms: QueryTerm[]
  scope: Scope
  writings: Writing[]
  threadAt: ThreadFinder
  /** The sessions whose thread has had its share of the hits. */
  spent: Set<string>
}

/** A thread that holds some of the terms. */
export interface Spread {
  group: string
  /** As few as show all the terms that it holds. */
  places(): Held[]
  missing: QueryTerm[]
}

interface Held {
  place: Place
  terms: Set<Term>
}

interface Holder {
  group: string
  thread: Thread | undefined
  places: Map<string, Held>
  /** Has a term's `exact` too, where the thread has it as typed. */
  terms: Set<Term>
}

/** Best first: the most terms, the rarer ones, as they were typed, and close together. */
export function spreadsOf({ db, terms, scope, writings, threadAt }: Search): Spread[] {
  const holders = new Map<string, Holder>()
  function record(term: Term, place: Place): void {
    const thread = threadAt(place)
    const group = groupOf(place, thread)
    const holder: Holder = holders.get(group) ?? { group, thread, places: new Map(), terms: new Set() }
    const held = holder.places.get(place.key) ?? { place, terms: new Set<Term>() }
    held.terms.add(term)
    holder.terms.add(term)
    holder.places.set(place.key, held)
    holders.set(group, holder)
  }
  function seek(term: Term, within: Scope, limit?: number): number {
    for (const writing of writings) if (holds(writing, term)) record(term, writing)
    const matches = newestMatches(db, term, within, limit)
    for (const match of matches) record(term, messagePlace(match))
    return matches.length
  }

  const telling = terms.some(({ filler }) => !filler) ? terms.filter(({ filler }) => !filler) : terms
  const counts = new Map(telling.map((term) => [term, seek(term, scope, COMMON)]))
  function ranked(): Holder[] {
    const scored = [...holders.values()].map((holder) => ({ holder, score: scoreOf(holder, counts) }))
    return scored.sort((a, b) => compare(b.score, a.score)).map(({ holder }) => holder)
  }

  const sessions = ranked()
    .slice(0, PROMISING)
    .flatMap(({ thread }) => thread?.sessions.map(({ id }) => id) ?? [])
  const promising = { ...scope, sessions: scope.sessions ?? sessions }
  for (const [term, count] of counts) {
    if (count === COMMON) seek(term, promising)
    if (count > 0) seek(term.exact, promising, COMMON)
  }
  return ranked().map((holder) => ({
    group: holder.group,
    places: () => cover(holder, telling),
    missing: telling.filter((term) => !holder.terms.has(term)),
  }))
}

function scoreOf({ terms, places, thread }: Holder, counts: ReadonlyMap<QueryTerm, number>): number[] {
  const held = [...counts].filter(([term]) => terms.has(term))
  let together = 0
  for (const place of places.values())
    together = Math.max(together, held.filter(([term]) => place.terms.has(term)).length)
  return [
    held.length,
    -held.reduce((sum, [, count]) => sum + Math.log(1 + count), 0),
    held.filter(([term]) => terms.has(term.exact)).length,
    together,
    thread?.newest.updatedAt ?? 0,
  ]
}

function compare(a: number[], b: number[]): number {
  return a.map((value, index) => value - (b[index] ?? 0)).find((difference) => difference !== 0) ?? 0
}

/** Takes the place with the most of the terms, until none is left. */
function cover(holder: Holder, terms: readonly QueryTerm[]): Held[] {
  const gain = (held: Set<Term>): number =>
    terms.filter((term) => held.has(term)).length + terms.filter(({ exact }) => held.has(exact)).length / 100
  const [best] = [...holder.places.values()].sort((a, b) => gain(b.terms) - gain(a.terms))
  const left = terms.filter((term) => !best?.terms.has(term))
  return best && left.length < terms.length ? [best, ...cover(holder, left)] : []
}
