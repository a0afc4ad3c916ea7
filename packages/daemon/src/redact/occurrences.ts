import { looksGenerated } from './shapes.ts'
import type { Secrets, Span } from './span.ts'

const SHORTEST = 6
const LONG = 16

/** Whether a secret can be told from ordinary text away from its name. The password `postgres` cannot. */
export function isDistinctive(secret: string): boolean {
  if (secret.length < SHORTEST) return false
  const isPlain = /^(?:[A-Za-z][a-z_-]*|[A-Z_]+|\d+)$/.test(secret)
  return !isPlain || secret.length >= 12
}

/** A search for all the given secrets at once, whose cost hardly grows with their number. */
export function occurrenceFinder(secrets: Secrets): (text: string) => Span[] {
  const lengthsByOpening = new Map<string, Set<number>>()
  for (const secret of secrets.keys()) {
    if (secret.length < SHORTEST) continue
    const opening = secret.slice(0, SHORTEST)
    lengthsByOpening.set(opening, (lengthsByOpening.get(opening) ?? new Set<number>()).add(secret.length))
  }
  if (lengthsByOpening.size === 0) return () => []
  const escaped = [...lengthsByOpening.keys()].sort().map((opening) => opening.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
  const openings = new RegExp(escaped.join('|'), 'g')

  return (text) => {
    const spans: Span[] = []
    for (let hit = openings.exec(text); hit; hit = openings.exec(text)) {
      const start = hit.index
      openings.lastIndex = start + 1
      for (const length of lengthsByOpening.get(hit[0]) ?? []) {
        const end = start + length
        const candidate = text.slice(start, end)
        const label = end <= text.length && secrets.get(candidate)
        if (!label || (length < LONG && !looksGenerated(candidate) && isInsideWord(text, start, end))) continue
        spans.push({ start, end, label })
        openings.lastIndex = Math.max(openings.lastIndex, end)
      }
    }
    return spans
  }
}

function isInsideWord(text: string, start: number, end: number): boolean {
  return /(?<!\\)[A-Za-z\d]$/.test(text.slice(Math.max(0, start - 2), start)) || /[A-Za-z\d]/.test(text[end] ?? '')
}
