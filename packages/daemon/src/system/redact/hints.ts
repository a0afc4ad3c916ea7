import { lowBytesOf } from './low-bytes.ts'
import type { Span } from './span.ts'

/** One way to recognise secrets. It is tried only on a text that has one of its hints, each of at least two characters. */
export interface Rule {
  hints: string[]
  /** Its hints count in any case, and are not confirmed: a few places that only resemble one are given too. */
  loose?: boolean
  /** `starts` are where the hints stand, in order of their ends. */
  spansIn(text: string, starts: number[]): Span[]
}

interface Hint {
  text: string
  rule: Rule
  rank: number
}

const SLOTS = 0x8000

/**
 * A search by all these rules, which reads most texts only once. It looks up each three characters in a table, so its
 * cost does not grow with the number of hints.
 */
export function spanFinder(rules: Rule[]): (text: string) => Span[] {
  /** By slot, the bytes that may come before its three: most words that end as a hint does differ there. */
  const mayPrecede = new Int32Array(SLOTS)
  const bySlot = new Map<number, Hint[]>()
  for (const [rank, rule] of rules.entries()) {
    for (const text of rule.hints) {
      for (const slot of slotsOf(text)) {
        mayPrecede[slot] = (mayPrecede[slot] ?? 0) | (text.length > 3 ? bitOf(text.charCodeAt(text.length - 4)) : ~0)
        bySlot.set(slot, [...(bySlot.get(slot) ?? []), { text, rule, rank }])
      }
    }
  }

  return (text) => {
    const startsByRank: number[][] = []
    const bytes = lowBytesOf(text)
    for (let end = nextEnd(mayPrecede, bytes, 0); end > 0; end = nextEnd(mayPrecede, bytes, end)) {
      for (const { text: hint, rule, rank } of bySlot.get(slotBefore(bytes, end)) ?? []) {
        const start = end - hint.length
        if (start < 0 || !(rule.loose || text.startsWith(hint, start))) continue
        startsByRank[rank] ??= []
        startsByRank[rank].push(start)
      }
    }
    return startsByRank.flatMap((starts, rank) => rules[rank]?.spansIn(text, starts) ?? [])
  }
}

/** The next place after `from` where a hint may end, or 0. */
function nextEnd(mayPrecede: Int32Array, bytes: Uint8Array, from: number): number {
  const { length } = bytes
  for (let at = from, slot = slotBefore(bytes, from); at < length; at++) {
    const fourthLast = slot >> 10
    slot = nextSlot(slot, bytes[at] ?? 0)
    if (((mayPrecede[slot] ?? 0) & bitOf(fourthLast)) !== 0) return at + 1
  }
  return 0
}

/** A hint of two characters may follow any other. */
function slotsOf(hint: string): number[] {
  const slot = slotBefore(lowBytesOf(hint), hint.length)
  return hint.length > 2 ? [slot] : Array.from({ length: 32 }, (_, first) => (first << 10) | slot)
}

function slotBefore(bytes: Uint8Array, end: number): number {
  let slot = 0
  for (let at = Math.max(0, end - 3); at < end; at++) slot = nextSlot(slot, bytes[at] ?? 0)
  return slot
}

/** Five bits of each of the last three bytes, in which a letter's two cases are alike. */
function nextSlot(slot: number, byte: number): number {
  return ((slot << 5) | (byte & 31)) & 0x7fff
}

function bitOf(byte: number): number {
  return 1 << (byte & 31)
}
