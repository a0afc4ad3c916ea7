// Agents show a file to their model with a number before each line, and often record it a second time without. The numbers
// hide that copy from Brotli, and cost more than the text does. So they are taken out, and counted out again on reading.

const [BACKSLASH, LETTER_N, NEWLINE] = [0x5c, 0x6e, 0x0a]
/** As they stand in a JSON string, a byte to a character. */
const SEPARATORS = ['\\t', '→', ': ', '| '].map((text) => Buffer.from(text).toString('latin1'))
/** Not after an escaped backslash, as in JSON within JSON: `nextLine` would search all the rest again for each such line. */
const NUMBERED = /\\n(?<=(?<!\\)(?:\\\\)*\\n)( {0,6})([1-9]\d{0,6})(?!\d)/g
const MIN_LINES = 4

/** A run of numbered lines, which starts `gap` bytes after the last number of the run before. */
type Listing = [gap: number, first: number, lines: number, width: number, separator: string]

/** A line of JSON that says where the numbers were, and then the rest. Nothing, if there are no listings. */
export function withoutLineNumbers(bytes: Buffer): Buffer | undefined {
  const text = bytes.toString('latin1')
  const listings: Listing[] = []
  const rest: string[] = []
  let kept = 0
  for (const { 0: opening, 1: padding = '', 2: digits = '', index } of text.matchAll(NUMBERED)) {
    if (index < kept) continue
    const separator = SEPARATORS.find((each) => text.startsWith(each, index + opening.length))
    if (!separator) continue
    const [start, first, width] = [index + 2, Number(digits), padding.length + digits.length]
    const spans: [start: number, end: number][] = []
    for (let at = start; ; ) {
      const label = String(first + spans.length).padStart(width) + separator
      if (!text.startsWith(label, at)) break
      spans.push([at, at + label.length])
      at = nextLine(bytes, at + label.length)
    }
    if (spans.length < MIN_LINES) continue
    listings.push([start - kept, first, spans.length, width, separator])
    for (const [from, to] of spans) {
      rest.push(text.slice(kept, from))
      kept = to
    }
  }
  if (listings.length === 0) return undefined
  return Buffer.from(`${JSON.stringify(listings)}\n${rest.join('')}${text.slice(kept)}`, 'latin1')
}

/** Undoes `withoutLineNumbers`, for bytes that had this size. */
export function withLineNumbers(stripped: Buffer, size: number): Buffer {
  let from = stripped.indexOf(NEWLINE) + 1
  const listings: Listing[] = JSON.parse(stripped.toString('latin1', 0, from))
  // The spare byte shows a size that is too small.
  const bytes = Buffer.allocUnsafe(size + 1)
  let to = 0
  for (const [gap, first, lines, width, separator] of listings) {
    to += stripped.copy(bytes, to, from, from + gap)
    from += gap
    for (let line = 0; line < lines; line++) {
      // For so few bytes, a loop is quicker than a call of `copy` or `write`.
      if (line > 0) for (const end = nextLine(stripped, from); from < end; ) bytes[to++] = stripped[from++] ?? 0
      const label = String(first + line).padStart(width) + separator
      for (let at = 0; at < label.length; at++) bytes[to++] = label.charCodeAt(at)
    }
  }
  to += stripped.copy(bytes, to, from)
  return bytes.subarray(0, to)
}

/** Just after the next line break in a JSON string. */
function nextLine(bytes: Buffer, from: number): number {
  for (let at = from; at < bytes.length; at++) if (bytes[at] === BACKSLASH && bytes[++at] === LETTER_N) return at + 1
  return bytes.length
}
