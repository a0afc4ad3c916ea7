import type { Rule } from './hints.ts'
import { matchesOf } from './matches.ts'
import { isPlaceholder } from './shapes.ts'
import type { Span } from './span.ts'

export interface Syntax {
  label: string
  hints: Rule['hints']
  /** The group that matched is the secret. */
  pattern: RegExp
  accepts?(value: string): boolean
}

export function syntaxRule({ label, hints, pattern, accepts }: Syntax): Rule {
  function spansIn(text: string): Span[] {
    const spans: Span[] = []
    for (const { indices } of matchesOf(pattern, text)) {
      const [start, end] = indices?.slice(1).find(Boolean) ?? [0, 0]
      const value = text.slice(start, end)
      if (value && !isPlaceholder(value) && accepts?.(value) !== false) spans.push({ start, end, label })
    }
    return spans
  }
  return { hints, spansIn }
}
