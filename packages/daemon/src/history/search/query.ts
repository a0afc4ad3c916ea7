import { type Pattern, type Term, tailsIn, wordsIn } from '../../model/search-words.ts'
import { formsOf, type Stemmer } from './word-forms.ts'

const MAX_WORDS = 64
const SHORTEST_PREFIX = 3
/** A stretch in quotes, or else one between spaces. A quote without a partner is punctuation like any other. */
const TERM = /["“”][^"“”]*["“”]|[^\s"“”、。，]+/g
const FILLERS = new Set(
  `a about an and are as at be but by did do for from had has have how i in is it me my of on or our so that the this to
   was we were what when where which why with you`.split(/\s+/),
)

/** A term in any of its forms. */
export interface QueryTerm extends Term {
  /** The term just as it was typed. */
  exact: Term
  /** A word such as "the", which matches only itself and makes no partial match. */
  filler: boolean
}

/** Nothing in a query is an operator. */
export function parseQuery(query: string, stemOf: Stemmer): QueryTerm[] {
  const terms: QueryTerm[] = []
  let room = MAX_WORDS
  for (const text of new Set(query.match(TERM))) {
    const words = foldedWords(text).slice(0, room)
    if (words.length === 0) continue
    room -= words.length
    const exact = { text, patterns: [{ words }] }
    const filler = FILLERS.has(text.toLowerCase())
    const isFixed = filler || /^["“”]/.test(text)
    const patterns = isFixed ? exact.patterns : spellingsOf(text, words).flatMap((each) => patternsOf(each, stemOf))
    terms.push({ text, patterns, exact, filler })
  }
  return terms
}

function foldedWords(text: string): string[] {
  return Array.from(wordsIn(text), ({ folded }) => folded)
}

/** `pagerConfig` is also `pager_config`, and the other way round. */
function spellingsOf(text: string, words: string[]): string[][] {
  if (!words.every((word) => /^[a-z\d]+$/.test(word))) return [words]
  const starts = [0, ...tailsIn(text).map(({ start }) => start)]
  const parts = starts.flatMap((start, index) => foldedWords(text.slice(start, starts[index + 1])))
  const spellings = [words, [words.join('')], parts.slice(0, MAX_WORDS)]
  return [...new Map(spellings.map((each) => [each.join(' '), each])).values()]
}

/** The last word may be unfinished, or in another form. */
function patternsOf(words: string[], stemOf: Stemmer): Pattern[] {
  const [before, last = ''] = [words.slice(0, -1), words.at(-1)]
  const { forms, beginning } = formsOf(last, stemOf)
  const inner = before.length === 0
  return [
    { words: [...before, beginning], prefix: beginning.length >= SHORTEST_PREFIX, inner },
    ...forms.map((form) => ({ words: [...before, form], inner })),
  ]
}
