// A request is kept with every session that holds it, and counts for one. So a fork and its origin may be saved, derived
// again and forgotten in any order. Requests are packed by the quarter of an hour, which spares an import a row for each.
import type { Spent } from '../../model/change.ts'
import type { Database } from './database.ts'

export const QUARTER = 15 * 60_000
export const MICROS = 1e6

/** A request counts for whichever of its sessions has the lowest. */
const CLAIMS = { here: 0, unknown: 1, elsewhere: 2 }

interface Held {
  key: string
  time: number
  model: string | null
  /** Input, output, cache read, cache write and cost. */
  amounts: Amounts
  claim: number
  counts: boolean
}
type Amounts = [number, number, number, number, number]
/** In the column `requests`, which token-queries.ts reads too. */
type Packed = [key: string, time: number, claim: number, counts: number, ...Amounts]

/** One session's requests in one quarter, by key. */
type Holdings = Map<string, Held>

/** Call it inside a transaction, like `deleteTokens`. */
export function addTokens(db: Database, session: string, spent: readonly Spent[]): void {
  for (const [quarter, news] of groupBy(spent, ({ time }) => Math.floor(time / QUARTER))) {
    const own = holdingsOf(db, session, quarter)
    for (const { key, time, model, made, input, output, cacheRead, cacheWrite, cost = 0 } of news) {
      const known = own.get(key)
      // A transcript that is read again passes through a request's early counts again.
      if (known && known.amounts[1] > output) continue
      own.set(key, {
        key,
        time,
        model: model ?? known?.model ?? null,
        amounts: [input, output, cacheRead, cacheWrite, Math.round(cost * MICROS)],
        claim: CLAIMS[made ?? 'unknown'],
        counts: known?.counts ?? false,
      })
    }
    settle(db, session, quarter, own, news)
  }
}

/** What another session also holds counts for that one from now on. */
export function deleteTokens(db: Database, session: string): void {
  for (const [quarter] of db.tuples<[number]>('SELECT DISTINCT quarter FROM tokens WHERE session = ?', session))
    settle(db, session, quarter, new Map(), [...holdingsOf(db, session, quarter).values()])
}

/** Saves a session's holdings, and decides again for whom each request that changed counts. */
function settle(
  db: Database,
  session: string,
  quarter: number,
  own: Holdings,
  changed: readonly Pick<Held, 'key' | 'time'>[],
): void {
  const others = db.tuples<[string]>(
    `SELECT DISTINCT session FROM tokens
     WHERE quarter = :quarter AND latest >= :earliest AND earliest <= :latest AND session <> :session`,
    { quarter, session, ...spanOf(changed) },
  )
  const all = [
    ...others.map(([other]) => ({ session: other, holdings: holdingsOf(db, other, quarter), isChanged: false })),
    { session, holdings: own, isChanged: true },
  ]
  for (const { key } of changed) {
    let best: Held | undefined
    for (const { holdings } of all) {
      const held = holdings.get(key)
      if (held && (!best || held.claim < best.claim || (held.claim === best.claim && held.counts))) best = held
    }
    for (const holder of all) {
      const held = holder.holdings.get(key)
      if (!held || held.counts === (held === best || held.claim === CLAIMS.here)) continue
      held.counts = !held.counts
      holder.isChanged = true
    }
  }
  for (const each of all) if (each.isChanged) putHoldings(db, each.session, quarter, each.holdings)
}

function holdingsOf(db: Database, session: string, quarter: number): Holdings {
  const holdings: Holdings = new Map()
  const sql = 'SELECT model, requests FROM tokens WHERE session = ? AND quarter = ?'
  for (const [model, json] of db.tuples<[string | null, string]>(sql, session, quarter)) {
    const requests: Packed[] = JSON.parse(json)
    for (const [key, time, claim, counts, ...amounts] of requests)
      holdings.set(key, { key, time, model, amounts, claim, counts: counts === 1 })
  }
  return holdings
}

function putHoldings(db: Database, session: string, quarter: number, holdings: Holdings): void {
  db.run('DELETE FROM tokens WHERE session = ? AND quarter = ?', session, quarter)
  for (const [model, requests] of groupBy(holdings.values(), (held) => held.model)) {
    const { earliest, latest } = spanOf(requests)
    const counted = requests.filter(({ counts }) => counts)
    const sums = [0, 1, 2, 3, 4].map((index) => counted.reduce((sum, { amounts }) => sum + (amounts[index] ?? 0), 0))
    const packed = requests.map(
      ({ key, time, claim, counts, amounts }): Packed => [key, time, claim, +counts, ...amounts],
    )
    db.run(
      `INSERT INTO tokens (quarter, session, model, earliest, latest, input, output, cache_read, cache_write, cost, requests)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      ...[quarter, session, model, earliest, latest, ...sums, JSON.stringify(packed)],
    )
  }
}

function spanOf(requests: readonly { time: number }[]): { earliest: number; latest: number } {
  return {
    earliest: requests.reduce((least, { time }) => Math.min(least, time), Number.POSITIVE_INFINITY),
    latest: requests.reduce((most, { time }) => Math.max(most, time), 0),
  }
}

function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>()
  for (const item of items) {
    const key = keyOf(item)
    if (!groups.get(key)?.push(item)) groups.set(key, [item])
  }
  return groups
}
