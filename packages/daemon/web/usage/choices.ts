import { sumOf, type Tokens } from '../../src/model/tokens.ts'

export const PERIODS = [
  { days: 1, label: 'Today' },
  { days: 7, label: '7 days' },
  { days: 30, label: '30 days' },
  { days: 90, label: '90 days' },
  { days: 365, label: 'Year' },
] as const

export interface Measure {
  name: string
  label: string
  of(tokens: Tokens): number
}

const ALL: Measure = { name: 'all', label: 'All tokens', of: sumOf }

export const MEASURES: Measure[] = [
  ALL,
  { name: 'uncached', label: 'Without cache reads', of: (tokens) => sumOf(tokens) - tokens.cacheRead },
  { name: 'input', label: 'Input', of: ({ input }) => input },
  { name: 'output', label: 'Output', of: ({ output }) => output },
  { name: 'cache-write', label: 'Cache writes', of: ({ cacheWrite }) => cacheWrite },
  { name: 'cache-read', label: 'Cache reads', of: ({ cacheRead }) => cacheRead },
]

/** As they are in the address. */
export interface UsageChoices {
  days?: string
  tokens?: string
}

/** What the address asks for, and the default where that is nothing or nonsense. */
export function chosen({ days, tokens }: UsageChoices): { days: number; measure: Measure } {
  return {
    days: PERIODS.find((period) => String(period.days) === days)?.days ?? 30,
    measure: MEASURES.find(({ name }) => name === tokens) ?? ALL,
  }
}
