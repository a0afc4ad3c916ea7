import { escapeRegExp } from '../../model/text.ts'
import { looksGenerated } from './shapes.ts'
import type { Secrets, Span } from './span.ts'

export const SHORTEST = 6
const LONG = 16

/** Whether a secret can be told from ordinary text away from its name. The password `postgres` cannot. */
export function isDistinctive(secret: string): boolean {
  if (secret.length < SHORTEST) return false
  const isPlain = /^(?:[A-Za-z][a-z_-]*|[A-Z_]+|\d+)$/.test(secret)
  return !isPlain || secret.length >= 12
}

/** A search for all the given secrets at once, whose cost hardly grows with their number. */
export function occurrenceFinder(secrets: Secrets): (text: string) => Span[] {
  const sorted = [...secrets.keys()].filter(isDistinctive).sort()
  if (sorted.length === 0) return () => []
  const escaped = sorted.map((secret) => escapeRegExp(secret.slice(0, SHORTEST)))
  const openings = new RegExp([...new Set(escaped)].join('|'), 'g')

  return (text) => {
    const spans: Span[] = []
    for (let hit = openings.exec(text); hit; hit = openings.exec(text)) {
      const start = hit.index
      openings.lastIndex = start + 1
      const secret = longestPrefix(sorted, text.slice(start))
      const end = start + secret.length
      const label = secrets.get(secret)
      if (!secret || !label || (secret.length < LONG && isInsideWord(text, start, end) && !looksGenerated(secret)))
        continue
      spans.push({ start, end, label })
      openings.lastIndex = end
    }
    return spans
  }
}

/** The longest of the sorted strings that the text starts with, or an empty one. */
function longestPrefix(sorted: string[], text: string): string {
  let low = 0
  let high = sorted.length
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((sorted[middle] ?? '') <= text) low = middle + 1
    else high = middle
  }
  const nearest = sorted[low - 1] ?? ''
  if (text.startsWith(nearest)) return nearest
  let shared = 0
  while (nearest[shared] === text[shared]) shared++
  return longestPrefix(sorted, text.slice(0, shared))
}

function isInsideWord(text: string, start: number, end: number): boolean {
  return /(?<!\\)[A-Za-z\d]$/.test(text.slice(Math.max(0, start - 2), start)) || /[A-Za-z\d]/.test(text[end] ?? '')
}
