import type { UsageRow } from '../../src/history/usage/report.ts'
import type { Measure } from './choices.ts'

const TITLE = new Intl.DateTimeFormat('en', { dateStyle: 'full', timeZone: 'UTC' })
const SHORT = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone: 'UTC' })

export interface Day {
  /** Such as 2026-03-10. */
  date: string
  /** By agent. */
  amounts: ReadonlyMap<string, number>
  total: number
}

/** The local midnight so many days ago. A day is not always 24 hours. */
export function midnight(daysAgo: number, now: number): Date {
  const today = new Date(now)
  return new Date(today.getFullYear(), today.getMonth(), today.getDate() - daysAgo)
}

export function dateOf(local: Date): string {
  return new Date(Date.UTC(local.getFullYear(), local.getMonth(), local.getDate())).toISOString().slice(0, 10)
}

/** Every day of the period, oldest first, and then any that an agent's clock has put after today. */
export function daysOf(rows: readonly UsageRow[], count: number, measure: Measure, now: number): Day[] {
  const byDate = new Map(rows.map(({ key, shares = [] }) => [key ?? '', shares]))
  const period = Array.from({ length: count }, (_, daysAgo) => dateOf(midnight(daysAgo, now)))
  return [...new Set([...period, ...byDate.keys()])].sort().map((date) => {
    const amounts = new Map(byDate.get(date)?.map(({ agent, tokens }) => [agent, measure.of(tokens)]))
    return { date, amounts, total: sum(amounts.values()) }
  })
}

export function sum(amounts: Iterable<number>): number {
  return [...amounts].reduce((total, amount) => total + amount, 0)
}

export function dayTitle(date: string): string {
  return TITLE.format(new Date(date))
}

export function shortDay(date: string): string {
  return SHORT.format(new Date(date))
}
