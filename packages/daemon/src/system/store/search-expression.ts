import { type Pattern, TAIL_MARK, type Term } from '../../model/search-words.ts'

/** An FTS5 query. `joint` stands between the words of a pattern. */
export function allOf(terms: readonly Term[], joint: ' + ' | ' AND '): string {
  function spellings({ words, prefix, inner }: Pattern): string[] {
    const quoted = (word: string): string => `"${word.replaceAll('"', '""')}"`
    const phrases = [words.map(quoted).join(joint), ...(inner ? [quoted(TAIL_MARK + words[0])] : [])]
    return phrases.map((phrase) => `(${phrase}${prefix ? '*' : ''})`)
  }
  return [...new Set(terms.map(({ patterns }) => `(${patterns.flatMap(spellings).join(' OR ')})`))].join(' AND ')
}
