import type { Span } from './span.ts'

/** What a tool puts before a file's line: its number, grep's file name and number, a diff's mark. */
const MARGIN = /^(?: *\d+(?:→|\t|\| ?|: ?(?=\D|$)|-(?= ))|[\w./~-]{1,200}(?::\d+:|-\d+-))?/
const DIFF = /^(?:@@|[+-]{3} |\+[ \w])/m

export interface Line {
  /** Without its margin and indentation. */
  text: string
  start: number
  indent: number
}

/** The lines of a file as a tool printed it. */
export function linesOf(text: string): Line[] {
  const isDiff = DIFF.test(text)
  let next = 0
  return text.split('\n').map((whole) => {
    const numbered = MARGIN.exec(whole)?.[0].length ?? 0
    const margin = numbered + (isDiff && /[-+ ]/.test(whole.charAt(numbered)) ? 1 : 0)
    const rest = whole.slice(margin).trimStart()
    const start = next + whole.length - rest.length
    next += whole.length + 1
    return { text: rest.trimEnd(), start, indent: whole.length - rest.length - margin }
  })
}

/** Where a value lies that ends a line, or nearly does. */
export function spanIn({ text, start }: Line, value: string, label = 'secret'): Span {
  const at = start + text.lastIndexOf(value)
  return { start: at, end: at + value.length, label }
}
