/** Scripts that put no space between words, or that attach particles to them. Each character counts as a word. */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}`
const LETTER = String.raw`[\p{L}\p{N}]`
const WORD = new RegExp(
  String.raw`(?=[${UNSPACED}])${LETTER}[\p{M}\uff9e\uff9f]*|(?:(?![${UNSPACED}])${LETTER}\p{M}*)+`,
  'gu',
)
/** Colour codes end in a letter, which would otherwise become part of the next word. */
const COLOURS = /\p{Cc}\[[\d;?]*[A-Za-z]/gu
/** A stretch between ASCII separators that holds something other than ASCII. */
const FOREIGN = /(?<![A-Za-z\d])[A-Za-z\d]*\P{ASCII}[A-Za-z\d\P{ASCII}]*/gu
const NOT_ASCII = /\P{ASCII}/u
/** Latin, Greek and Cyrillic accents, Hebrew and Arabic vowel points, and variation selectors. */
const ACCENTS = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|\p{Variation_Selector}/gu
/** A capital that begins a part of an identifier: `loadPager`, `HTTPServer`, `userId`, `parseURL`. */
const HUMP = /[A-Z](?:(?<=[A-Za-z\d].)(?=[a-z]{2})|(?<=[a-z]{2}.)(?=[A-Za-z]))/g
/** Anything longer is encoded data. */
const REST_OF_IDENTIFIER = /^[A-Za-z\d]{1,48}(?![A-Za-z\d])/
/** Begins a tail in the index, so that no quoted word matches one. It is in no word, and SQLite takes it for a letter. */
export const TAIL_MARK = '·'

/** Folded words that must follow one another. */
export interface Pattern {
  words: string[]
  /** The last word may go on. */
  prefix?: boolean
  /** A single word may also be a tail of an identifier. */
  inner?: boolean
}

/** A text holds a term when it has any of its patterns. */
export interface Term {
  /** As it was typed. */
  text: string
  patterns: Pattern[]
}

export interface Word {
  /** Without case or accents. */
  folded: string
  start: number
  end: number
}

/** The one definition of a word, which the index, queries and snippets share. */
export function* wordsIn(text: string): Generator<Word> {
  for (const { 0: word, index } of text.matchAll(WORD)) {
    yield { folded: fold(word), start: index, end: index + word.length }
  }
}

/** What is left of each identifier from each of its inner parts on: `pagerconfig` and `config` for `loadPagerConfig`. */
export function tailsIn(text: string): Word[] {
  const tails: Word[] = []
  // `matchAll` would copy the expression for each text.
  while (HUMP.test(text)) {
    const index = HUMP.lastIndex - 1
    const tail = REST_OF_IDENTIFIER.exec(text.slice(index, index + 64))?.[0]
    if (tail) tails.push({ folded: tail.toLowerCase(), start: index, end: index + tail.length })
  }
  return tails
}

function fold(word: string): string {
  if (!NOT_ASCII.test(word)) return word.toLowerCase()
  return word.normalize('NFKD').toLowerCase().replace(ACCENTS, '').replaceAll('ς', 'σ').normalize('NFC')
}

/** Faster than an expression on a long text. The page, which has no `Buffer`, only reads words. */
function isAscii(text: string): boolean {
  return Buffer.byteLength(text) === text.length
}

export function withoutColours(text: string): string {
  return text.includes('\x1b') ? text.replace(COLOURS, '') : text
}

/** Text in which SQLite's `ascii` tokenizer, its fastest, finds the same words as `wordsIn`, and then each tail once. */
export function forTokenizer(text: string): string {
  if (!text) return text
  const plain = withoutColours(text)
  const tails = new Set(tailsIn(plain).map(({ folded }) => ` ${TAIL_MARK}${folded}`))
  return withForeignFolded(plain) + [...tails].join('')
}

function withForeignFolded(plain: string): string {
  if (isAscii(plain)) return plain
  return plain.replace(FOREIGN, (stretch) => ` ${Array.from(wordsIn(stretch), ({ folded }) => folded).join(' ')} `)
}
