// Triggers keep `token_sums` level with `tokens`.
import type { Database } from './database.ts'

export type Sums = [input: number, output: number, cacheRead: number, cacheWrite: number, micros: number]

/** From one quarter to another, both included. */
export type Span = [key: number, first: number, last: number]

const TOTALS = 'total(input), total(output), total(cache_read), total(cache_write), total(cost)'

/** Each agent's sums from a quarter on. */
export function sumsByAgent(db: Database, from: number): [agent: string, ...Sums][] {
  return db.tuples(`SELECT agent, ${TOTALS} FROM token_sums WHERE quarter >= ? GROUP BY agent`, from)
}

/** In order, and once for each agent that has sums in it. */
export function quartersWithSums(db: Database, from: number): Int32Array {
  const json = db.value<string>('SELECT json_group_array(quarter) FROM token_sums WHERE quarter >= ?', from)
  return new Int32Array(JSON.parse(json ?? '[]')).sort()
}

/** The sums of some agents for each key, over the spans that have it. */
export function sumsBySpan(
  db: Database,
  agents: readonly string[],
  spans: readonly Span[],
): [agent: string, key: number, ...Sums][] {
  return db.tuples(
    `SELECT agent, span.value ->> 0, ${TOTALS}
     FROM json_each(?) AS span CROSS JOIN token_sums
       ON agent IN (SELECT value FROM json_each(?)) AND quarter BETWEEN span.value ->> 1 AND span.value ->> 2
     GROUP BY 2, 1`,
    JSON.stringify(spans),
    JSON.stringify(agents),
  )
}

/** For a salvage, which may add a session's tokens before the session. */
export function recountTokens(db: Database): void {
  db.transaction(() => {
    db.run('DELETE FROM token_sums')
    db.run(
      `INSERT INTO token_sums
       SELECT agent, quarter, ${TOTALS}
       FROM tokens CROSS JOIN sessions ON sessions.id = session
       WHERE input + output + cache_read + cache_write + cost > 0
       GROUP BY agent, quarter`,
    )
  })
}
