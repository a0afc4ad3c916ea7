const isLowSurrogate = (text: string, index: number): boolean => (text.charCodeAt(index) & 0xfc00) === 0xdc00

/** At most the first `length` UTF-16 units, never half a character. */
export function head(text: string, length: number): string {
  return text.slice(0, length > 0 && isLowSurrogate(text, length) ? length - 1 : length)
}

/** At most the last `length` UTF-16 units, never half a character. */
export function tail(text: string, length: number): string {
  const start = Math.max(0, text.length - length)
  return text.slice(isLowSurrogate(text, start) ? start + 1 : start)
}

const GAP_LENGTH = 40

/** What keys and tokens are made of. Half of one would no longer be recognised as a secret, so cuts avoid them. */
const TOKEN_CHARACTER = /[\w+/=.:@~-]/

/** The start of a text, ending with a whole line if that costs less than half, or else with a whole word. */
export function wholeHead(text: string, length: number): string {
  const start = head(text, length)
  const lineEnd = start.lastIndexOf('\n')
  if (lineEnd > length / 2) return start.slice(0, lineEnd)
  let end = start.length
  while (end > 0 && TOKEN_CHARACTER.test(text.charAt(end)) && TOKEN_CHARACTER.test(text.charAt(end - 1))) end--
  return end > 0 ? start.slice(0, end) : start
}

function wholeTail(text: string, length: number): string {
  const end = tail(text, length)
  const lineEnd = end.indexOf('\n')
  if (lineEnd >= 0 && lineEnd < length / 2) return end.slice(lineEnd + 1)
  let start = text.length - end.length
  while (TOKEN_CHARACTER.test(text.charAt(start - 1)) && TOKEN_CHARACTER.test(text.charAt(start))) start++
  return start < text.length ? text.slice(start) : end
}

/** The start and end of a long text, with a mark between them. */
export function shorten(text: string, headLength: number, tailLength: number): string {
  if (text.length <= headLength + tailLength + GAP_LENGTH) return text
  const [start, end] = [wholeHead(text, headLength), wholeTail(text, tailLength)]
  return `${start}\n[… ${text.length - start.length - end.length} characters left out …]\n${end}`
}

/** The end of a long text, after an ellipsis. */
export function ending(text: string, length: number): string {
  return text.length <= length ? text : `…\n${wholeTail(text, length)}`
}

/** A text on one line of bounded length, without control characters. */
export function oneLine(text: string, length: number): string {
  const line = head(text.trimStart(), length * 4)
    .replace(/\p{Cc}\[[\d;?]*[A-Za-z]/gu, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
  return line.length <= length ? line : `${wholeHead(line, length - 1).trimEnd()}…`
}

/** Without case or accents, for matching what someone typed. */
export function fold(text: string): string {
  return text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase()
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
}
