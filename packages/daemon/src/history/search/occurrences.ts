import { type Pattern, type Term, tailsIn, type Word, wordsIn } from '../../model/search-words.ts'

/** UTF-16 offsets, the end excluded. */
export interface Range {
  start: number
  end: number
}

export interface Occurrence extends Range {
  term: Term
}

/** Finds in a text what the index would find there. */
export function* occurrences(text: string, terms: readonly Term[]): Generator<Occurrence> {
  const longest = Math.max(...terms.flatMap(({ patterns }) => patterns.map(({ words }) => words.length)))
  const recent: Word[] = []
  for (const word of wordsIn(text)) {
    if (recent.push(word) > longest) recent.shift()
    const written = text.slice(word.start, word.end)
    const tails = written === word.folded ? [] : tailsIn(written)
    for (const term of terms) {
      for (const pattern of term.patterns) {
        const first = startOf(pattern, recent)
        const tail = pattern.inner ? tails.find((each) => startOf(pattern, [each])) : undefined
        if (first) yield { term, start: first.start, end: word.end }
        else if (tail) yield { term, start: word.start + tail.start, end: word.end }
      }
    }
  }
}

/** The word at which a pattern begins, if it ends on the last of some words. */
function startOf({ words, prefix }: Pattern, recent: readonly Word[]): Word | undefined {
  const offset = recent.length - words.length
  const fits = words.every((wanted, index) => {
    const folded = recent[offset + index]?.folded
    return prefix && index === words.length - 1 ? folded?.startsWith(wanted) : folded === wanted
  })
  return fits ? recent[offset] : undefined
}

/** In order, with those that touch made one. */
export function merged(ranges: Range[]): Range[] {
  const result: Range[] = []
  for (const { start, end } of ranges.sort((a, b) => a.start - b.start)) {
    const last = result.at(-1)
    if (last && start <= last.end) last.end = Math.max(last.end, end)
    else result.push({ start, end })
  }
  return result
}
