import type { Rule } from './hints.ts'
import { looksGenerated } from './shapes.ts'
import type { Span } from './span.ts'

const PIECE = /-----(BEGIN|END) [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----|(?<!\\)[A-Za-z\d+/]{12,}={0,2}/g
const KEY_LINE = /(?<!\\)[A-Za-z\d+/]{40,}={0,2}/g

// What may lie between two pieces of a key: a line number, a file name, quotes. Beside a marker there may also be
// encryption headers, or a last line too short to recognise.
const GAP = 80
const GAP_AT_MARKER = 200

interface Block extends Span {
  opened: boolean
  lines: number
}

const MARKER = 'PRIVATE KEY'

export const PRIVATE_KEYS: Rule = { hints: [MARKER], spansIn: privateKeySpans }

/** Private keys, including those of which only the start or the end is left. A marker alone is not a key. */
export function privateKeySpans(text: string): Span[] {
  if (!text.includes(MARKER)) return []
  const keys = new Set<Block>()
  let last: Block | undefined
  for (const { 0: piece, 1: marker, index: start } of text.matchAll(PIECE)) {
    if (!marker && !isKeyMaterial(piece)) continue
    const end = start + piece.length
    const reach = marker || last?.lines === 0 ? GAP_AT_MARKER : GAP
    const block: Block =
      last && marker !== 'BEGIN' && start - last.end <= reach
        ? last
        : { start, end, label: 'private-key', opened: marker === 'BEGIN', lines: 0 }
    block.end = end
    if (piece.length >= 24 && !marker) block.lines++
    if (block.lines > 0 && (block.opened || marker)) keys.add(block)
    last = marker === 'END' ? undefined : block
  }
  // By its lines, a piece of a key is recognised where it has no marker.
  return [...keys].map((key) => ({ ...key, repeats: text.slice(key.start, key.end).match(KEY_LINE) ?? [] }))
}

function isKeyMaterial(run: string): boolean {
  return /[A-Z]/.test(run) && (run.length >= 60 || looksGenerated(run))
}
