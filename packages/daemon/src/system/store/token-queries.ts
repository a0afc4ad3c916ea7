import type { Tokens } from '../../model/tokens.ts'
import { offsetsOf, type Zone } from '../../model/zone.ts'
import type { Database } from './database.ts'
import { quartersWithSums, type Span, type Sums, sumsByAgent, sumsBySpan } from './token-sums.ts'
import { QUARTER } from './tokens.ts'

const MINUTE = 60_000
const DAY = 86_400_000
const WEEK = 7 * DAY

const KEYS = {
  agent: 'agent',
  model: 'spent.model',
  project: 'project',
  /** A subagent's is that of the topmost of its parents that is saved. */
  session: `iif(parent_native_id IS NULL, id, (
    WITH RECURSIVE line (id, parent, depth) AS (
      SELECT sessions.id, sessions.parent_native_id, 0
      UNION ALL
      SELECT above.id, above.parent_native_id, depth + 1
      FROM line JOIN sessions AS above ON above.native_id = line.parent AND above.agent = sessions.agent
      WHERE depth < 20
    )
    SELECT id FROM line ORDER BY depth DESC LIMIT 1))`,
}

export interface Spending extends Tokens {
  agent: string
  key: string | null
  /** The cost, in millionths of a dollar. */
  micros: number
}

type Row = [agent: string, key: Spending['key'], ...Sums]

/** What each agent has spent since a time, for each value of a key. A value may come in several parts. */
export function spendingBy(db: Database, key: keyof typeof KEYS, since: number): Spending[] {
  if (key !== 'agent') return fromTokens(db, key, since, true)
  const later = sumsByAgent(db, quarterOf(since) + 1).map(([agent, ...sums]) => toSpending([agent, agent, ...sums]))
  return [...fromTokens(db, key, since, false), ...later]
}

/**
 * The same for the newest days, by date, and how many days there are in all. Older days are only counted,
 * which keeps a long history cheap.
 */
export function spendingByDay(
  db: Database,
  agents: readonly string[],
  { since, limit, ...zone }: Zone & { since: number; limit?: number },
): { spending: Spending[]; days: number } {
  const dayOf = calendar(zone)
  const spans: Span[] = []
  for (const quarter of quartersWithSums(db, quarterOf(since) + 1)) {
    const [day, span] = [dayOf(quarter), spans.at(-1)]
    if (span?.[0] === day) span[2] = quarter
    else spans.push([day, quarter, quarter])
  }
  const firstDay = dayOf(quarterOf(since))
  const first = fromTokens(db, 'agent', since, false).map((each) => ({ ...each, key: dateOf(firstDay) }))
  const days = [...new Set([...first.map(() => firstDay), ...spans.map(([day]) => day)])]
  const wanted = new Set(days.sort((a, b) => b - a).slice(0, limit))
  const later = sumsBySpan(
    db,
    agents,
    spans.filter(([day]) => wanted.has(day)),
  ).map(([agent, day, ...sums]) => toSpending([agent, dateOf(day), ...sums]))
  return { spending: wanted.has(firstDay) ? [...first, ...later] : later, days: days.length }
}

/** The requests of the quarter that `since` falls in are looked at one by one. */
function fromTokens(db: Database, key: keyof typeof KEYS, since: number, withLaterQuarters: boolean): Spending[] {
  const rows = db.tuples<Row>(
    `WITH spent (session, model, input, output, cache_read, cache_write, cost) AS (
       SELECT session, model, input, output, cache_read, cache_write, cost
       FROM tokens
       WHERE ${withLaterQuarters ? 'quarter > :quarter' : 'false'}
       UNION ALL
       SELECT session, model, value ->> 4, value ->> 5, value ->> 6, value ->> 7, value ->> 8
       FROM tokens, json_each(requests)
       WHERE quarter = :quarter AND value ->> 1 >= :since AND value ->> 3
     )
     SELECT agent, ${KEYS[key]}, total(input), total(output), total(cache_read), total(cache_write), total(cost)
     FROM spent CROSS JOIN sessions ON sessions.id = spent.session
     WHERE input + output + cache_read + cache_write + cost > 0
     GROUP BY 2, 1`,
    { since, quarter: quarterOf(since) },
  )
  return rows.map(toSpending)
}

function toSpending([agent, key, input, output, cacheRead, cacheWrite, micros]: Row): Spending {
  return { agent, key, input, output, cacheRead, cacheWrite, micros }
}

function quarterOf(time: number): number {
  return Math.floor(time / QUARTER)
}

/** Gives the day in which a quarter starts, counted from 1970. */
function calendar(zone: Zone): (quarter: number) => number {
  const exactOffset = offsetsOf(zone)
  // Asking for the offset is slow, and a zone does not change its clock twice in a week.
  let steady = { from: 0, to: 0, offset: 0 }
  function offsetAt(time: number): number {
    if (time >= steady.from && time < steady.to) return steady.offset
    const offset = exactOffset(time)
    if (offset === exactOffset(time + WEEK)) steady = { from: time, to: time + WEEK, offset }
    return offset
  }
  return (quarter) => Math.floor((quarter * QUARTER + offsetAt(quarter * QUARTER) * MINUTE) / DAY)
}

function dateOf(day: number): string {
  return new Date(day * DAY).toISOString().slice(0, 10)
}

export function titlesOf(db: Database, sessions: readonly unknown[]): Map<unknown, string | null> {
  const sql = 'SELECT id, title FROM sessions WHERE id IN (SELECT value FROM json_each(?))'
  return new Map(db.tuples<[string, string | null]>(sql, JSON.stringify(sessions)))
}
