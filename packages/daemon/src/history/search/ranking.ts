import type { Term } from '../../model/search-words.ts'
import { rankedMatches } from '../../system/store/search-queries.ts'
import { holds, messagePlace, type Place } from './places.ts'
import { type Search, spreadsOf } from './spread.ts'
import { groupOf } from './thread-finder.ts'

/** Every word in one place, as typed or in other forms; every word somewhere in the thread; or only some. */
export type Closeness = 'exact' | 'forms' | 'spread' | 'partial'

export interface Found {
  place: Place
  match: Closeness
  /** What to look for in it. */
  terms: readonly Term[]
  /** The typed words that its thread lacks. */
  missing: string[]
}

/** Each place once, best first. A wider search costs more, and is made only when the caller asks for more. */
export function* ranking(search: Search): Generator<Found> {
  const { terms, threadAt } = search
  const [seen, groups] = [new Set<string>(), new Set<string>()]
  const tiers = [
    ['exact', terms.map(({ exact }) => exact)],
    ['forms', terms],
  ] as const
  for (const [match, sought] of tiers) {
    for (const place of placesWithAll(search, sought)) {
      if (seen.has(place.key)) continue
      seen.add(place.key)
      groups.add(groupOf(place, threadAt(place)))
      yield { place, match, terms: sought, missing: [] }
    }
  }
  if (terms.length < 2) return

  const spreads = spreadsOf(search).filter(({ group }) => !groups.has(group))
  const whole = spreads.filter(({ missing }) => missing.length === 0)
  for (const { places, missing } of seen.size > 0 || whole.length > 0 ? whole : spreads) {
    const match = missing.length === 0 ? 'spread' : 'partial'
    for (const { place, terms: held } of places())
      yield { place, match, terms: terms.filter((term) => held.has(term)), missing: missing.map(({ text }) => text) }
  }
}

function* placesWithAll({ db, scope, writings, spent }: Search, terms: readonly Term[]): Generator<Place> {
  for (const writing of writings) if (terms.every((term) => holds(writing, term))) yield writing
  for (const match of rankedMatches(db, terms, scope, spent)) yield messagePlace(match)
}
