import type { Tokens } from '../../model/tokens.ts'
import type { Database } from './database.ts'
import { dailySums, type Sums } from './token-sums.ts'
import { QUARTER } from './tokens.ts'

const KEYS = {
  day: `date(quarter * ${QUARTER / 1000}, 'unixepoch', :zone)`,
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
export function spendingBy(db: Database, key: keyof typeof KEYS, since: number, utcOffset?: number): Spending[] {
  const [quarter, zone] = [Math.floor(since / QUARTER), zoneFor(db, utcOffset)]
  const days = key === 'day' ? dailySums(db, quarter + 1, zone) : undefined
  const rows = db.tuples<Row>(
    `WITH spent (quarter, session, model, input, output, cache_read, cache_write, cost) AS (
       SELECT quarter, session, model, input, output, cache_read, cache_write, cost
       FROM tokens
       WHERE ${days ? 'false' : 'quarter > :quarter'}
       UNION ALL
       SELECT quarter, session, model, value ->> 4, value ->> 5, value ->> 6, value ->> 7, value ->> 8
       FROM tokens, json_each(requests)
       WHERE quarter = :quarter AND value ->> 1 >= :since AND value ->> 3
     )
     SELECT agent, ${KEYS[key]}, total(input), total(output), total(cache_read), total(cache_write), total(cost)
     FROM spent CROSS JOIN sessions ON sessions.id = spent.session
     WHERE input + output + cache_read + cache_write + cost > 0
     GROUP BY 2, 1`,
    { since, quarter, zone },
  )
  return [...rows, ...(days ?? [])].map(([agent, key, input, output, cacheRead, cacheWrite, micros]) => ({
    agent,
    key,
    input,
    output,
    cacheRead,
    cacheWrite,
    micros,
  }))
}

/** An offset says nothing of summer time, so it is only used where the daemon's own zone differs. */
function zoneFor(db: Database, utcOffset: number | undefined): string {
  const own = db.get<{ minutes: number }>(`SELECT (unixepoch('now', 'localtime') - unixepoch()) / 60 AS minutes`)
  return utcOffset === undefined || utcOffset === own?.minutes ? 'localtime' : `${utcOffset} minutes`
}

export function titlesOf(db: Database, sessions: readonly unknown[]): Map<unknown, string | null> {
  const sql = 'SELECT id, title FROM sessions WHERE id IN (SELECT value FROM json_each(?))'
  return new Map(db.tuples<[string, string | null]>(sql, JSON.stringify(sessions)))
}
