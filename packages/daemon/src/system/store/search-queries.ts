import type { Term } from '../../model/search-words.ts'
import type { Database } from './database.ts'
import { allOf } from './search-expression.ts'
import { type Rank, rankerFor } from './search-rank.ts'

/** Ranking every match of a common word is slow, so matches are ranked this many at a time, the newest lot first. */
const LOT = 500
/** Up to this size, listing a scope's ids costs less than looking up the session of every match. */
const NARROW = { sessions: 1000, messages: 40_000 }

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

/** The table `scope`. It names only the filters that are given, so that SQLite can use their indexes. */
function scopeTable({ agent, project, sessions, since }: Scope): string {
  const conditions = [
    agent !== undefined && (sessions || project !== undefined ? '+agent = :agent' : 'agent = :agent'),
    project !== undefined && 'project = :project',
    since !== undefined && 'updated_at >= :since',
    sessions && 'id IN (SELECT id FROM family)',
  ].filter(Boolean)
  return `
    WITH RECURSIVE family (id, agent, native_id) AS (
      SELECT id, agent, native_id FROM sessions WHERE id IN (SELECT value FROM json_each(:sessions))
      UNION
      SELECT child.id, child.agent, child.native_id
      FROM family CROSS JOIN sessions AS child INDEXED BY sessions_by_parent
           ON child.parent_native_id = family.native_id AND child.agent = family.agent
    ),
    scope AS NOT MATERIALIZED (SELECT id, message_count FROM sessions WHERE ${conditions.join(' AND ') || 'true'})`
}

interface Lot {
  limit: number
  before?: number
  spent?: ReadonlySet<string>
}

type Filters = Record<string, string | number | null>

/** The messages that hold all of some terms, best first. The caller adds to `spent` the sessions that it wants no more of. */
export function* rankedMatches(
  db: Database,
  terms: readonly Term[],
  scope: Scope,
  spent: ReadonlySet<string>,
): Generator<Match> {
  const newest = matcher(db, terms, scope)
  let rank: Rank | undefined
  for (let lot = newest({ limit: LOT, spent }); lot.length > 0; ) {
    rank ??= rankerFor(db, terms)
    const before = lot[LOT - 1]?.id
    yield* rank(lot)
    lot = before === undefined ? [] : newest({ limit: LOT, spent, before })
  }
}

/** The newest messages that hold a term. */
export function newestMatches(db: Database, term: Term, scope: Scope, limit = -1): Match[] {
  return matcher(db, [term], scope)({ limit })
}

/** Of some sessions, those that a scope takes in. */
export function sessionsInScope(db: Database, ids: readonly string[], scope: Scope): Set<string> {
  const sql = `${scopeTable(scope)} SELECT scope.id FROM json_each(:ids) CROSS JOIN scope ON scope.id = value`
  return new Set(db.column<string>(sql, { ...filtersOf(scope), ids: JSON.stringify(ids) }))
}

/**
 * The titles that may hold one of some lower-case fragments, newest first. SQLite folds the case of ASCII letters only.
 * A title that was cut from a prompt is found there, and one that a copy took over is found in its origin.
 */
export function titlesWith(db: Database, fragments: readonly string[], scope: Scope): { id: string; title: string }[] {
  return db.all(
    `${scopeTable(scope)}
     SELECT id, title FROM sessions AS own NOT INDEXED
     WHERE title_source <> 'prompt' AND parent_native_id IS NULL AND message_count > 0
           AND (length(title) < octet_length(title) OR ${fragments.map((_, at) => `title LIKE :like${at}`).join(' OR ')})
           AND ${isUnfiltered(scope) ? 'true' : '+id IN (SELECT id FROM scope)'}
           AND (title_source = 'name' OR title IS NOT (SELECT title FROM sessions WHERE id = own.restored_from))
     ORDER BY updated_at DESC`,
    { ...filtersOf(scope), ...Object.fromEntries(fragments.map((fragment, at) => [`like${at}`, `%${fragment}%`])) },
  )
}

/** Gives the newest matches before an id. */
function matcher(db: Database, terms: readonly Term[], scope: Scope): (lot: Lot) => Match[] {
  const { condition, first, last } = reachOf(db, scope)
  const sql = `
    ${scopeTable(scope)}
    SELECT messages.id, session
    FROM search_index CROSS JOIN messages ON messages.id = search_index.rowid
    WHERE search_index MATCH :phrases AND search_index.rowid BETWEEN :first AND :last AND live >= :live
          AND coalesce(time >= :since, true) AND ${condition}
          AND session NOT IN (SELECT value FROM json_each(:spent))
    ORDER BY search_index.rowid DESC
    LIMIT :limit`
  return ({ limit, before = last + 1, spent = [] }) =>
    db.all(sql, {
      ...filtersOf(scope),
      limit,
      spent: JSON.stringify([...spent]),
      phrases: allOf(terms, ' + '),
      first: BigInt(first),
      last: BigInt(before - 1),
      live: scope.all ? 0 : 1,
    })
}

/** The unary plus keeps SQLite from running the full-text query once for each value. */
function reachOf(db: Database, scope: Scope): { condition: string; first: number; last: number } {
  const everywhere = { first: 0, last: Number.MAX_SAFE_INTEGER - 1 }
  if (isUnfiltered(scope)) return { ...everywhere, condition: 'true' }
  const [[sessions = 0, messages = 0] = []] = db.tuples<number[]>(
    `${scopeTable(scope)} SELECT count(*), total(message_count) FROM (SELECT * FROM scope LIMIT ${NARROW.sessions})`,
    filtersOf(scope),
  )
  if (sessions === NARROW.sessions)
    return { ...everywhere, condition: 'EXISTS (SELECT 1 FROM scope WHERE scope.id = session)' }
  const [[first = 0, last = 0] = []] = db.tuples<number[]>(
    `${scopeTable(scope)}
     SELECT coalesce(min((SELECT min(id) FROM messages WHERE session = scope.id)), 0),
            coalesce(max((SELECT max(id) FROM messages WHERE session = scope.id)), 0)
     FROM scope`,
    filtersOf(scope),
  )
  const condition =
    messages > NARROW.messages
      ? '+session IN (SELECT id FROM scope)'
      : '+search_index.rowid IN (SELECT id FROM messages WHERE session IN (SELECT id FROM scope))'
  return { first, last, condition }
}

function filtersOf({ agent, project, sessions, since }: Scope): Filters {
  return {
    agent: agent ?? null,
    project: project ?? null,
    sessions: sessions ? JSON.stringify(sessions) : null,
    since: since ?? null,
  }
}

function isUnfiltered(scope: Scope): boolean {
  return Object.values(filtersOf(scope)).every((value) => value === null)
}
