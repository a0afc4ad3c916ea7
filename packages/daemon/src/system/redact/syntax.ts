import { lowBytesOf } from './low-bytes.ts'
import { matchesOf } from './matches.ts'
import { isPlaceholder } from './shapes.ts'
import type { Span } from './span.ts'

export interface Syntax {
  label: string
  /** The pattern is tried only on a text that has one of these, each of at least three characters. */
  hints: string[]
  /** The group that matched is the secret. */
  pattern: RegExp
  accepts?(value: string): boolean
}

/** A search by all these syntaxes, which reads most texts only once. */
export function syntaxFinder(syntaxes: Syntax[]): (text: string) => Span[] {
  const hintedBy = hintFinder(syntaxes)
  return (text) => {
    const spans: Span[] = []
    for (const { label, pattern, accepts } of hintedBy(text)) {
      for (const { indices } of matchesOf(pattern, text)) {
        const [start, end] = indices?.slice(1).find(Boolean) ?? [0, 0]
        const value = text.slice(start, end)
        if (value && !isPlaceholder(value) && accepts?.(value) !== false) spans.push({ start, end, label })
      }
    }
    return spans
  }
}

/** One pass that looks up each three characters in a table, so that its cost does not grow with the number of hints. */
function hintFinder(syntaxes: Syntax[]): (text: string) => Syntax[] {
  /** By slot, the bytes that may come before its three: most words that end as a hint does differ there. */
  const mayPrecede = new Int32Array(0x8000)
  const bySlot = new Map<number, [string, Syntax][]>()
  for (const syntax of syntaxes) {
    for (const hint of syntax.hints) {
      const slot = lowBytesOf(hint).reduce(nextSlot, 0)
      mayPrecede[slot] = (mayPrecede[slot] ?? 0) | (hint.length > 3 ? bitOf(hint.charCodeAt(hint.length - 4)) : ~0)
      bySlot.set(slot, [...(bySlot.get(slot) ?? []), [hint, syntax]])
    }
  }
  return (text) => {
    const hinted: Syntax[] = []
    const bytes = lowBytesOf(text)
    for (let at = 0, slot = 0; at < bytes.length; at++) {
      slot = nextSlot(slot, bytes[at] ?? 0)
      const bits = mayPrecede[slot] ?? 0
      if (bits === 0 || (at >= 3 && (bits & bitOf(bytes[at - 3] ?? 0)) === 0)) continue
      for (const [hint, syntax] of bySlot.get(slot) ?? []) {
        if (text.endsWith(hint, at + 1) && !hinted.includes(syntax)) hinted.push(syntax)
      }
    }
    return hinted.sort((a, b) => syntaxes.indexOf(a) - syntaxes.indexOf(b))
  }
}

/** It depends on the last three bytes alone. */
function nextSlot(slot: number, byte: number): number {
  return ((slot << 5) ^ byte) & 0x7fff
}

function bitOf(byte: number): number {
  return 1 << (byte & 31)
}
