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

/** The start and end of a long text, with a mark between them. */
export function shorten(text: string, headLength: number, tailLength: number): string {
  if (text.length <= headLength + tailLength + GAP_LENGTH) return text
  const [start, end] = [head(text, headLength), tail(text, tailLength)]
  return `${start}\n[… ${text.length - start.length - end.length} characters left out …]\n${end}`
}

/** A text on one line of bounded length, without control characters. */
export function oneLine(text: string, length: number): string {
  const line = head(text.trimStart(), length * 4)
    .replace(/\p{Cc}\[[\d;?]*[A-Za-z]/gu, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
  return line.length <= length ? line : `${head(line, length - 1).trimEnd()}…`
}
