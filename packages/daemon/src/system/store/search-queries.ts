import type { Database } from './database.ts'

/** Ranking every match of a common word is slow, so matches are ranked this many at a time, the newest lot first. */
const LOT = 2000
/** Up to this many messages, listing a scope's ids costs less than looking up the session of every match. */
const NARROW = 40_000

export interface Scope {
  agent?: string
  project?: string
  /** These sessions, with their subagents. */
  sessions?: readonly string[]
  /** Rewound turns too. */
  all?: boolean
}

export interface Match {
  id: number
  session: string
}

const SCOPE = `
  WITH RECURSIVE family (id, agent, native_id) AS (
    SELECT id, agent, native_id FROM sessions WHERE id IN (SELECT value FROM json_each(:sessions))
    UNION
    SELECT child.id, child.agent, child.native_id
    FROM family JOIN sessions AS child ON child.parent_native_id = family.native_id AND child.agent = family.agent
  ),
  scope AS (
    SELECT id, message_count
    FROM sessions
    WHERE (:agent IS NULL OR agent = :agent)
          AND (:project IS NULL OR project = :project)
          AND (:sessions IS NULL OR id IN (SELECT id FROM family))
  )`

/** The messages that hold all of some phrases of folded words, best first. */
export function* rankedMatches(db: Database, phrases: readonly string[][], scope: Scope): Generator<Match> {
  if (phrases.length === 0) return
  const { agent = null, project = null, sessions, all } = scope
  const filters = { agent, project, sessions: sessions ? JSON.stringify(sessions) : null }
  const expressions = { phrases: allOf(phrases.map((words) => words.join(' '))), words: allOf(phrases.flat()) }
  // Phrases choose the lot and their words rank it, because BM25 would count a phrase's matches in the whole index.
  const sql = `
    ${SCOPE},
    lot AS MATERIALIZED (
      SELECT messages.id, session
      FROM search_index CROSS JOIN messages ON messages.id = search_index.rowid
      WHERE search_index MATCH :phrases AND search_index.rowid < :before AND live >= :live
            AND ${scopeCondition(db, filters)}
      ORDER BY search_index.rowid DESC
      LIMIT ${LOT}
    )
    SELECT id, session, bm25(search_index, 4, 1) AS score
    FROM search_index CROSS JOIN lot ON lot.id = +search_index.rowid
    WHERE search_index MATCH :words
          AND search_index.rowid BETWEEN (SELECT min(id) FROM lot) AND (SELECT max(id) FROM lot)
    ORDER BY search_index.rowid DESC`

  let before: number | undefined = Number.MAX_SAFE_INTEGER
  while (before !== undefined) {
    const parameters = { ...filters, ...expressions, before: BigInt(before), live: all ? 0 : 1 }
    const lot: (Match & { score: number })[] = db.all(sql, parameters)
    before = lot[LOT - 1]?.id
    yield* lot.sort((a, b) => a.score - b.score)
  }
}

function allOf(phrases: string[]): string {
  return Array.from(new Set(phrases), (phrase) => `"${phrase.replaceAll('"', '""')}"`).join(' ')
}

/** The unary plus keeps SQLite from running the full-text query once for each value. */
function scopeCondition(db: Database, filters: Record<string, string | null>): string {
  if (Object.values(filters).every((value) => value === null)) return 'true'
  const size = db.value<number>(`${SCOPE} SELECT total(message_count) FROM scope`, filters) ?? 0
  return size > NARROW
    ? '+session IN (SELECT id FROM scope)'
    : '+search_index.rowid IN (SELECT id FROM messages WHERE session IN (SELECT id FROM scope))'
}
