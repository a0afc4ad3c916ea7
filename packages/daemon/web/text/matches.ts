import { merged, type Occurrence, occurrences, type Range } from '../../src/history/search/occurrences.ts'
import type { QueryTerm } from '../../src/history/search/query.ts'
import type { Term } from '../../src/model/search-words.ts'

/** Words this close together are read as one place. */
const NEAR = 150
/** On either side of the best. */
const MOST_MARKED = 500
/** A word as typed, or one such as "the", only decides between places that have as many of the others. */
const TIE_BREAK = 0.01

export interface Match extends Range {
  /** On the best match alone: about how many of the terms are together there. */
  score?: number
}

/** Where a text holds the terms, in order. A word such as "the" counts only at the best place. */
export function findMatches(text: string, terms: readonly QueryTerm[]): Match[] {
  if (terms.length === 0) return []
  const weights = new Map<Term, number>()
  for (const term of terms) {
    weights.set(term, term.filler ? TIE_BREAK : 1)
    if (!term.filler) weights.set(term.exact, TIE_BREAK)
  }
  const found = [...occurrences(text, [...weights.keys()])]
  const { place, score } = bestPlace(found, weights)
  const telling = found.filter(({ term }) => weights.get(term) === 1)
  const matches: Match[] = merged([...place, ...(telling.length > 0 ? telling : found)])
  const last = place.findLast(({ term }) => weights.get(term) === 1) ?? place.at(-1)
  const best = last ? matches.findIndex(({ end }) => end >= last.end) : -1
  return matches
    .map((match, index) => (index === best ? { ...match, score } : match))
    .slice(Math.max(0, best - MOST_MARKED), best + MOST_MARKED)
}

function bestPlace(found: Occurrence[], weights: Map<Term, number>): { place: Occurrence[]; score: number } {
  let nearby: Occurrence[] = []
  let best = { place: nearby, score: 0 }
  for (const each of found) {
    nearby = [...nearby.filter(({ term, start }) => term !== each.term && each.end - start <= NEAR), each]
    const score = [...weights].reduce(
      (sum, [term, weight]) => sum + (nearby.some((one) => one.term === term) ? weight : 0),
      0,
    )
    if (score > best.score) best = { place: nearby, score }
  }
  return best
}
