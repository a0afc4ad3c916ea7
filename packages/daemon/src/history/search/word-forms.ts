const ENGLISH = /^[a-z]{3,20}$/
const ENDINGS = ['', 'e', 's', 'es', 'ed', 'ing', 'y', 'ys', 'yed', 'ying', 'ies', 'ied', 'ment', 'ion', 'ation']
/** A shorter stem begins too many other words. */
const TELLING_STEM = 6

export type Stemmer = (word: string) => string

/**
 * The other forms of a word, and a beginning that its more distant relatives share. The index holds words as they were
 * written, so that a phrase can be exact. So forms are guessed, and kept when they have the word's stem.
 */
export function formsOf(word: string, stemOf: Stemmer): { forms: string[]; beginning: string } {
  if (!ENGLISH.test(word)) return { forms: [], beginning: word }
  const stem = stemOf(word)
  const beginning = stem.length >= TELLING_STEM && word.startsWith(stem) ? stem : word
  const roots = [stem.replace(/[eiy]$/, ''), stem, stem + stem.at(-1)]
  const guesses = new Set(roots.flatMap((root) => ENDINGS.map((ending) => root + ending)))
  const forms = [...guesses].filter((guess) => guess.length > 2 && !guess.startsWith(beginning))
  return { forms: forms.filter((form) => stemOf(form) === stem), beginning }
}
