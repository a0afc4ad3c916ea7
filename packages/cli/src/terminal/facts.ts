import { clean } from './clean.ts'
import type { Terminal } from './terminal.ts'

/** Prints each fact that has a value, beside its label. */
export function printFacts({ print, paint }: Terminal, facts: Record<string, string | null | false>): void {
  const width = Math.max(...Object.keys(facts).map(({ length }) => length))
  for (const [label, value] of Object.entries(facts))
    if (value) print(`  ${paint('dim', label.padEnd(width))}  ${clean(value)}`)
}
