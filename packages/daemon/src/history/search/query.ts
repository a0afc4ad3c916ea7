import { wordsIn } from '../../model/search-words.ts'

const MAX_WORDS = 64
/** A stretch in quotes, or else one between spaces. A quote without a partner is punctuation like any other. */
const TERM = /["“”][^"“”]*["“”]|[^\s"“”、。，]+/g

/** Folded words that must follow one another. */
export type Phrase = string[]

/** The phrases that a message must all hold. Nothing in a query is an operator. */
export function parseQuery(query: string): Phrase[] {
  const phrases: Phrase[] = []
  let room = MAX_WORDS
  for (const term of new Set(query.match(TERM))) {
    const words = Array.from(wordsIn(term), ({ folded }) => folded).slice(0, room)
    if (words.length > 0) phrases.push(words)
    room -= words.length
  }
  return phrases
}
