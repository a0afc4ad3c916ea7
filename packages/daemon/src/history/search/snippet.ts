import { type Term, withoutColours } from '../../model/search-words.ts'
import { head, tail } from '../../model/text.ts'
import { merged, type Occurrence, occurrences, type Range } from './occurrences.ts'

const LENGTH = 200
const LEAD = 50
/** A snippet's end moves this far at most to fall between words. */
const SLACK = 20

export interface Snippet {
  /** Plain text on one line. */
  text: string
  highlights: Range[]
  /** Every term occurs somewhere in the text that it was cut from. */
  complete: boolean
}

/** The earliest stretch of a text that shows the most of the terms. */
export function snippetOf(source: string, terms: readonly Term[]): Snippet {
  const text = withoutColours(source)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
  const seen = new Set<Term>()
  let nearby: Occurrence[] = []
  let best = { start: 0, end: 0, shown: 0 }
  for (const found of occurrences(text, terms)) {
    seen.add(found.term)
    nearby = [...nearby.filter(({ start }) => found.end - start <= LENGTH - LEAD), found]
    const shown = new Set(nearby.map(({ term }) => term)).size
    if (shown > best.shown) best = { start: Math.min(...nearby.map(({ start }) => start)), end: found.end, shown }
    if (shown === terms.length) break
  }
  const cut = around(text, best)
  return { text: cut, highlights: merged([...occurrences(cut, terms)]), complete: seen.size === terms.length }
}

function around(text: string, { start, end }: Range): string {
  const match = head(text.slice(start, end), LENGTH * 4)
  const [before, after] = [text.slice(0, start), text.slice(start + match.length)]
  const room = Math.max(LEAD, LENGTH - match.length)
  const lead = tail(before, Math.max(LEAD, room - after.length))
  const rest = head(after, Math.max(SLACK, room - lead.length))
  return [
    lead === before ? lead : `…${lead.replace(new RegExp(`^\\S{0,${SLACK}} `), '')}`,
    match,
    rest === after ? rest : `${rest.replace(new RegExp(` \\S{0,${SLACK}}$`), '')}…`,
  ].join('')
}
