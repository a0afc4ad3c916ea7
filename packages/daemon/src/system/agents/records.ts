import { isCrowded } from '../../model/json.ts'

export const NEWLINE = 0x0a

/** Stands for a line from which no whole record could be had, or that held debris beside its records. */
export const DAMAGED = Symbol('damaged')
/** Stands for a line with too many values to be parsed. */
export const CROWDED = Symbol('crowded')

/** The JSON values on some lines. Splits on byte 0x0A alone: readline also splits on U+2028, which strings may hold. */
export function* parseRecords(lines: Buffer): Generator<unknown> {
  for (let start = 0; start < lines.length; ) {
    const found = lines.indexOf(NEWLINE, start)
    const end = found < 0 ? lines.length : found
    const line = lines.toString('utf8', start, end)
    start = end + 1
    const record = parse(line)
    if (record !== DAMAGED) yield record
    else if (line.trim()) yield* salvage(line)
  }
}

export function toLines(records: readonly unknown[]): Buffer {
  return Buffer.from(records.map((record) => `${JSON.stringify(record)}\n`).join(''))
}

function parse(text: string): unknown {
  if (isCrowded(text)) return CROWDED
  try {
    return JSON.parse(text)
  } catch {
    return DAMAGED
  }
}

/**
 * Crashes and concurrent writers leave runs of NULs, two records on one line, or a cut record followed by a whole one.
 * Whole records are peeled off from the end, since a cut one can only lie before them.
 */
function salvage(line: string): unknown[] {
  const records: unknown[] = []
  let rest = line.replaceAll('\0', '').trim()
  while (rest) {
    const start = startOfLastObject(rest)
    const record = start < 0 ? DAMAGED : parse(rest.slice(start))
    records.push(record)
    if (record === DAMAGED) break
    rest = rest.slice(0, start).trimEnd()
  }
  // NULs between records hide nothing, but those inside one stand for bytes that were never written.
  const hasHole = /[^\0\s}]\0/.test(line) && !records.includes(DAMAGED)
  return records.length === 0 || hasHole ? [DAMAGED, ...records.reverse()] : records.reverse()
}

function startOfLastObject(text: string): number {
  if (!text.endsWith('}')) return -1
  let depth = 0
  let inString = false
  for (let index = text.length - 1; index >= 0; index--) {
    const character = text[index]
    if (character === '"' && !isEscaped(text, index)) inString = !inString
    else if (!inString && character === '}') depth++
    else if (!inString && character === '{' && --depth === 0) return index
  }
  return -1
}

function isEscaped(text: string, index: number): boolean {
  let backslashes = 0
  while (text[index - backslashes - 1] === '\\') backslashes++
  return backslashes % 2 === 1
}
