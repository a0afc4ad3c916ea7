// Triggers keep `token_sums` level with `tokens`.
import type { Database } from './database.ts'
import { QUARTER } from './tokens.ts'

const SECONDS = QUARTER / 1000

export type Sums = [input: number, output: number, cacheRead: number, cacheWrite: number, micros: number]

type Day = [agent: string, first: number, date: string, end: number]

/**
 * An agent's next quarter that has sums, its date, and the quarter at which that date ends. Where the clock is still
 * to change that day, it is the next quarter. `zone` is a modifier of SQLite's dates.
 */
const NEXT_DAY = `
  SELECT agent, quarter, day, iif(date((midnight - 1) * ${SECONDS}, 'unixepoch', :zone) = day, midnight, quarter + 1)
  FROM (
    SELECT agent, quarter, date(quarter * ${SECONDS}, 'unixepoch', :zone) AS day,
           quarter + (86399 - unixepoch(quarter * ${SECONDS}, 'unixepoch', :zone) % 86400) / ${SECONDS} + 1 AS midnight
    FROM token_sums
    WHERE (agent, quarter) >= (:agent, :quarter)
    ORDER BY agent, quarter
    LIMIT 1
  )`

const SUMS = `
  SELECT total(input), total(output), total(cache_read), total(cache_write), total(cost)
  FROM token_sums
  WHERE agent = ? AND quarter >= ? AND quarter < ?`

/** Each agent's sums for each day, from a quarter on. A day on which the clock changes may come in parts. */
export function* dailySums(db: Database, from: number, zone: string): Generator<[string, string, ...Sums]> {
  const next = (agent: string, quarter: number): Day | undefined =>
    db.tuples<Day>(NEXT_DAY, { agent, quarter, zone })[0]
  for (let day = next('', from); day; ) {
    const [agent, first, date, end] = day
    const isWanted = first >= from
    if (isWanted) for (const sums of db.tuples<Sums>(SUMS, agent, first, end)) yield [agent, date, ...sums]
    day = next(agent, isWanted ? end : from)
  }
}

/** For a salvage, which may add a session's tokens before the session. */
export function recountTokens(db: Database): void {
  db.transaction(() => {
    db.run('DELETE FROM token_sums')
    db.run(
      `INSERT INTO token_sums
       SELECT agent, quarter, total(input), total(output), total(cache_read), total(cache_write), total(cost)
       FROM tokens CROSS JOIN sessions ON sessions.id = session
       WHERE input + output + cache_read + cache_write + cost > 0
       GROUP BY agent, quarter`,
    )
  })
}
