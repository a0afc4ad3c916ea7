import { type Pattern, TAIL_MARK, type Term } from '../../model/search-words.ts'
import type { Database } from './database.ts'

/** Ranking every match of a common word is slow, so matches are ranked this many at a time, the newest lot first. */
const LOT = 500
/** Up to this many messages, listing a scope's ids costs less than looking up the session of every match. */
const NARROW = 40_000

export interface Scope {
  agent?: string
  project?: string
  /** These sessions, with their subagents. */
  sessions?: readonly string[]
  /** Only what was said from this time on. */
  since?: number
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
    FROM family CROSS JOIN sessions AS child INDEXED BY sessions_by_parent
         ON child.parent_native_id = family.native_id AND child.agent = family.agent
  ),
  scope AS (
    SELECT id, message_count
    FROM sessions
    WHERE (:agent IS NULL OR agent = :agent)
          AND (:project IS NULL OR project = :project)
          AND (:since IS NULL OR updated_at >= :since)
          AND (:sessions IS NULL OR id IN (SELECT id FROM family))
  )`

type Filters = Record<string, string | number | null>

/** The messages that hold all of some terms, best first. The caller adds to `spent` the sessions that it wants no more of. */
export function* rankedMatches(
  db: Database,
  terms: readonly Term[],
  scope: Scope,
  spent: ReadonlySet<string>,
): Generator<Match> {
  // Phrases choose the lot and their words rank it, because BM25 would count a phrase's matches in the whole index.
  const sql = `
    ${SCOPE},
    lot AS MATERIALIZED (${newestFirst(db, scope)})
    SELECT id, session, bm25(search_index, 4, 1) AS score
    FROM search_index CROSS JOIN lot ON lot.id = +search_index.rowid
    WHERE search_index MATCH :words
          AND search_index.rowid BETWEEN (SELECT min(id) FROM lot) AND (SELECT max(id) FROM lot)
    ORDER BY search_index.rowid DESC`

  let before: number | undefined = Number.MAX_SAFE_INTEGER
  while (before !== undefined) {
    const parameters = { ...parametersOf(terms, scope, { before, limit: LOT, spent }), words: allOf(terms, ' AND ') }
    const lot: (Match & { score: number })[] = db.all(sql, parameters)
    before = lot[LOT - 1]?.id
    yield* lot.sort((a, b) => a.score - b.score)
  }
}

/** The newest messages that hold a term. */
export function newestMatches(db: Database, term: Term, scope: Scope, limit = -1): Match[] {
  return db.all(`${SCOPE} ${newestFirst(db, scope)}`, parametersOf([term], scope, { limit }))
}

/** Of some sessions, those that a scope takes in. */
export function sessionsInScope(db: Database, ids: readonly string[], scope: Scope): Set<string> {
  const sql = `${SCOPE} SELECT id FROM scope WHERE id IN (SELECT value FROM json_each(:ids))`
  return new Set(db.column<string>(sql, { ...filtersOf(scope), ids: JSON.stringify(ids) }))
}

/**
 * The titles that may hold one of some lower-case fragments, newest first. SQLite folds the case of ASCII letters only.
 * A title that was cut from a prompt is found there, and one that a copy took over is found in its origin.
 */
export function titlesWith(db: Database, fragments: readonly string[], scope: Scope): { id: string; title: string }[] {
  return db.all(
    `${SCOPE}
     SELECT id, title FROM sessions AS own NOT INDEXED
     WHERE title_source <> 'prompt' AND parent_native_id IS NULL AND message_count > 0
           AND (length(title) < octet_length(title) OR ${fragments.map((_, at) => `title LIKE :like${at}`).join(' OR ')})
           AND ${isUnfiltered(filtersOf(scope)) ? 'true' : '+id IN (SELECT id FROM scope)'}
           AND (title_source = 'name' OR title IS NOT (SELECT title FROM sessions WHERE id = own.restored_from))
     ORDER BY updated_at DESC`,
    { ...filtersOf(scope), ...Object.fromEntries(fragments.map((fragment, at) => [`like${at}`, `%${fragment}%`])) },
  )
}

function newestFirst(db: Database, scope: Scope): string {
  return `
    SELECT messages.id, session
    FROM search_index CROSS JOIN messages ON messages.id = search_index.rowid
    WHERE search_index MATCH :phrases AND search_index.rowid < :before AND live >= :live
          AND coalesce(time >= :since, true) AND ${scopeCondition(db, filtersOf(scope))}
          AND +search_index.rowid NOT IN (SELECT id FROM messages WHERE session IN (SELECT value FROM json_each(:spent)))
    ORDER BY search_index.rowid DESC
    LIMIT :limit`
}

function parametersOf(
  terms: readonly Term[],
  scope: Scope,
  lot: { limit: number; before?: number; spent?: ReadonlySet<string> },
): object {
  const { limit, before = Number.MAX_SAFE_INTEGER, spent = [] } = lot
  return {
    ...filtersOf(scope),
    limit,
    spent: JSON.stringify([...spent]),
    phrases: allOf(terms, ' + '),
    before: BigInt(before),
    live: scope.all ? 0 : 1,
  }
}

function filtersOf({ agent, project, sessions, since }: Scope): Filters {
  return {
    agent: agent ?? null,
    project: project ?? null,
    sessions: sessions ? JSON.stringify(sessions) : null,
    since: since ?? null,
  }
}

function isUnfiltered(filters: Filters): boolean {
  return Object.values(filters).every((value) => value === null)
}

/** An FTS5 query. `joint` stands between the words of a pattern. */
function allOf(terms: readonly Term[], joint: ' + ' | ' AND '): string {
  function spellings({ words, prefix, inner }: Pattern): string[] {
    const quoted = (word: string): string => `"${word.replaceAll('"', '""')}"`
    const phrases = [words.map(quoted).join(joint), ...(inner ? [quoted(TAIL_MARK + words[0])] : [])]
    return phrases.map((phrase) => `(${phrase}${prefix ? '*' : ''})`)
  }
  return [...new Set(terms.map(({ patterns }) => `(${patterns.flatMap(spellings).join(' OR ')})`))].join(' AND ')
}

/** The unary plus keeps SQLite from running the full-text query once for each value. */
function scopeCondition(db: Database, filters: Filters): string {
  if (isUnfiltered(filters)) return 'true'
  const size = db.value<number>(`${SCOPE} SELECT total(message_count) FROM scope`, filters) ?? 0
  return size > NARROW
    ? '+session IN (SELECT id FROM scope)'
    : '+search_index.rowid IN (SELECT id FROM messages WHERE session IN (SELECT id FROM scope))'
}
