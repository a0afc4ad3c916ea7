// Measuring reads most of the file, so it is a job's work.
import type { Database } from './database.ts'
import { usedBytes } from './thinning.ts'

export interface Space {
  /** Messages, and all the small tables: sessions, checkpoints, notes and so on. */
  conversations: number
  /** With the images in them. */
  rawRecords: number
  searchIndex: number
  snapshots: number
  bundles: number
  sideFiles: number
}

type Project = string | null

const CONTENT_TABLES = [
  'snapshots',
  'snapshot_blobs',
  'snapshot_roots',
  'blobs',
  'blob_roots',
  'pieces',
  'piece_links',
  'piece_blobs',
]

/** Unless `:split`, all projects count as one. */
const PROJECT = 'iif(:split, project, NULL)'
const OF_SESSION = 'JOIN sessions ON sessions.id = session'

const IMAGES = `SELECT DISTINCT ${PROJECT}, blob FROM chunk_images JOIN chunks ON chunks.id = chunk ${OF_SESSION}`
const BUNDLES = `SELECT DISTINCT ${PROJECT}, bundle FROM origins ${OF_SESSION}`
const SIDE_FILES = `SELECT DISTINCT ${PROJECT}, blob FROM side_files ${OF_SESSION}`

/** The bytes, by project, of the blobs that a query gives. `more` are further rows to add up. */
const blobBytes = (owned: string, more = ''): string => `
  WITH RECURSIVE
    taken (project, hash) AS (SELECT DISTINCT ${PROJECT}, snapshot FROM checkpoints ${OF_SESSION}),
    lists (project, id) AS (
      SELECT project, piece FROM taken JOIN snapshot_roots USING (hash)
      UNION SELECT project, child FROM lists JOIN piece_links ON parent = id
    ),
    owned (project, hash) AS (${owned}),
    parts (project, id) AS (
      SELECT project, piece FROM owned JOIN blob_roots USING (hash)
      UNION SELECT project, child FROM parts JOIN piece_links ON parent = id
    )
  SELECT project, sum(bytes) FROM (
    SELECT project, length(brotli) AS bytes FROM owned JOIN blobs USING (hash)
    UNION ALL SELECT project, length(brotli) FROM parts JOIN pieces USING (id)
    ${more}
  ) GROUP BY project`

const SNAPSHOT_BYTES = blobBytes(
  `SELECT project, blob FROM taken JOIN snapshots USING (hash) JOIN snapshot_blobs ON snapshot = snapshots.id
   UNION SELECT project, lower(hex(digest)) FROM lists JOIN piece_blobs ON piece = id`,
  `UNION ALL SELECT project, length(brotli) FROM taken JOIN snapshots USING (hash)
   UNION ALL SELECT project, length(brotli) FROM lists JOIN pieces USING (id)`,
)
const MESSAGE_BYTES = `
  SELECT ${PROJECT}, sum(bytes)
  FROM (SELECT session, octet_length(parts) AS bytes FROM messages UNION ALL SELECT session, size FROM packs) ${OF_SESSION}
  GROUP BY 1`
const CHUNK_BYTES = `SELECT ${PROJECT}, sum(length(brotli)) FROM chunks ${OF_SESSION} GROUP BY 1`

type Weights = [Project, number][]

const weigh = (db: Database, sql: string, split: boolean): Weights => db.tuples(sql, { split: Number(split) })
const sumOf = (weights: Weights): number => weights.reduce((sum, [, bytes]) => sum + bytes, 0)
const bytesOf = (db: Database, owned: string): number => sumOf(weigh(db, blobBytes(owned), false))

/** The pages of some tables and their indexes. Even an empty one takes a page, so of a lone page only the content counts. */
function pageBytes(db: Database, tables: readonly string[]): number {
  const trees = db.column<string>(
    'SELECT name FROM sqlite_schema WHERE rootpage AND EXISTS (SELECT 1 FROM json_each(?) WHERE tbl_name GLOB value)',
    JSON.stringify(tables),
  )
  const sql = `SELECT iif(pageno > 1, pgsize, payload) FROM dbstat WHERE name = ? AND aggregate = TRUE`
  return trees.reduce((sum, name) => sum + (db.value<number>(sql, name) ?? 0), 0)
}

export function snapshotBytes(db: Database): number {
  const others = `${IMAGES} UNION ${BUNDLES} UNION ${SIDE_FILES}`
  return db.reading(() => Math.max(0, pageBytes(db, CONTENT_TABLES) - bytesOf(db, others)))
}

/** What the pages in use hold. Projects get the share of each kind that their content has in it, so theirs are estimates. */
export function measureSpace(db: Database): { kinds: Space; projects: (Space & { project: Project })[] } {
  return db.reading(() => {
    const measured = {
      rawRecords: pageBytes(db, ['chunks', 'chunk_images']) + bytesOf(db, IMAGES),
      searchIndex: pageBytes(db, ['search_index*']),
      snapshots: snapshotBytes(db),
      bundles: bytesOf(db, BUNDLES),
      sideFiles: bytesOf(db, SIDE_FILES),
    }
    const rest = Object.values(measured).reduce((left, bytes) => left - bytes, usedBytes(db))
    const kinds = { conversations: Math.max(0, rest), ...measured }

    const messages = weigh(db, MESSAGE_BYTES, true)
    const raw = [...weigh(db, CHUNK_BYTES, true), ...weigh(db, blobBytes(IMAGES), true)]
    const snapshots = weigh(db, SNAPSHOT_BYTES, true)
    const bundles = weigh(db, blobBytes(BUNDLES), true)
    const sideFiles = weigh(db, blobBytes(SIDE_FILES), true)
    const projects = db.column<Project>('SELECT DISTINCT project FROM sessions').map((project) => {
      const share = (kind: keyof Space, weights: Weights): number =>
        Math.floor((kinds[kind] * sumOf(weights.filter(([owner]) => owner === project))) / (sumOf(weights) || 1))
      return {
        project,
        conversations: share('conversations', messages),
        rawRecords: share('rawRecords', raw),
        searchIndex: share('searchIndex', messages),
        snapshots: share('snapshots', snapshots),
        bundles: share('bundles', bundles),
        sideFiles: share('sideFiles', sideFiles),
      }
    })
    return { kinds, projects }
  })
}
