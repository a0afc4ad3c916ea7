import type { Term } from '../../model/search-words.ts'
import type { Database } from './database.ts'
import { allOf } from './search-expression.ts'

/** BM25 counts a word's messages in the whole index, and then gives little weight to one that is in this many. */
const COMMONPLACE = 20_000

/** Orders some matches that come newest first. The newer stays first among equals. */
export type Rank = <Match extends { id: number }>(lot: readonly Match[]) => Match[]

const AMONG = 'rowid BETWEEN :first AND :last AND +rowid IN (SELECT value FROM json_each(:ids))'
const BY_BM25 = `SELECT rowid, bm25(search_index, 4, 1) FROM search_index WHERE search_index MATCH :query AND ${AMONG}`
const SAID_FIRST = `SELECT rowid, -1 FROM search_index WHERE said MATCH :query AND ${AMONG}`

/** Goes by words and not by phrases, whose matches in the whole index are far slower to count. */
export function rankerFor(db: Database, terms: readonly Term[]): Rank {
  const telling = terms.flatMap((term) => withoutCommonplace(db, term) ?? [])
  const [sql, query] = telling.length > 0 ? [BY_BM25, allOf(telling, ' AND ')] : [SAID_FIRST, allOf(terms, ' + ')]
  return (lot) => {
    const ids = lot.map(({ id }) => id)
    const range = { first: BigInt(ids.at(-1) ?? 0), last: BigInt(ids[0] ?? 0) }
    const scores = new Map(db.tuples<[number, number]>(sql, { query, ...range, ids: JSON.stringify(ids) }))
    return lot.toSorted((a, b) => (scores.get(a.id) ?? 0) - (scores.get(b.id) ?? 0))
  }
}

/** A term that has several forms stays whole. */
function withoutCommonplace(db: Database, term: Term): Term | undefined {
  const [only, ...others] = term.patterns
  if (!only || only.prefix || others.length > 0) return term
  const words = only.words.filter((word) => !isCommonplace(db, word))
  return words.length > 0 ? { ...term, patterns: [{ ...only, words }] } : undefined
}

function isCommonplace(db: Database, word: string): boolean {
  const sql = `SELECT 1 FROM search_index WHERE search_index MATCH ? LIMIT 1 OFFSET ${COMMONPLACE - 1}`
  return db.get(sql, allOf([{ text: word, patterns: [{ words: [word] }] }], ' + ')) !== undefined
}
