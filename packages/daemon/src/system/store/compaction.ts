import { isDeepStrictEqual } from 'node:util'
import type { Change } from '../../model/change.ts'
import type { Reader } from '../agents/agent.ts'
import { findAgent } from '../agents/index.ts'
import { NEWLINE } from '../agents/records.ts'
import { fromJson, readLines } from '../readers/read-lines.ts'
import type { Chunk } from './chunks.ts'
import { compressTightly, decompress } from './compression.ts'
import type { Database } from './database.ts'
import { addPack, draftPacks } from './packs.ts'
import { SHORT_KEY } from './whole-messages.ts'

/** A larger chunk is one huge line, and stays as it is. */
const MAX_CHUNK_BYTES = 8 * 1024 * 1024
/** As much as an import puts into one chunk. */
const MAX_JOINED_BYTES = 512 * 1024

/** A prepared write, for a transaction. It does nothing if what it replaces has changed since. */
export interface Step {
  /** How much it replaces, uncompressed. */
  bytes: number
  write(): void
}

interface Opened extends Chunk {
  id: number
  lines: Buffer
}

/**
 * The sessions that have been quiet since a time, and have records that were saved after they were last compacted. One that
 * has lost raw records is left out, because a damaged pack would cost it messages that nothing else holds.
 */
export function uncompactedSessions(db: Database, quietSince: number, limit = -1): string[] {
  return db.column(
    `SELECT id FROM sessions LEFT JOIN compacted ON compacted.session = id
     WHERE updated_at < ? AND id NOT IN (SELECT session FROM lost_raw)
       AND EXISTS (SELECT 1 FROM chunks WHERE chunks.session = sessions.id AND chunks.id > coalesce(chunk, 0))
     ORDER BY updated_at LIMIT ?`,
    quietSince,
    limit,
  )
}

/** Does the slow part of compacting a session, and writes nothing. The session is whole after any of the steps. */
export function* compactionSteps(db: Database, session: string): Generator<Step> {
  const runs = runsOfChunks(db, session)
  yield { bytes: 0, write: () => shortenKeys(db, session) }
  for (const draft of draftPacks(db, session)) yield { bytes: draft.size, write: () => addPack(db, draft) }
  for (const ids of runs) {
    for (const chunks of joinable(ids.flatMap((id) => opened(db, id) ?? []))) yield tightening(db, chunks)
    const sql = 'REPLACE INTO compacted SELECT session, id FROM chunks WHERE id = ? AND session = ?'
    yield { bytes: 0, write: () => db.run(sql, ids.at(-1), session) }
  }
}

/** Most keys are UUIDs, which would be a fifth of a packed message's row. `length` counts characters, so they are ASCII. */
function shortenKeys(db: Database, session: string): void {
  db.run(
    `UPDATE messages SET entry_key = substr(entry_key, -${SHORT_KEY})
     WHERE session = :session AND length(entry_key) > ${SHORT_KEY} AND length(entry_key) = octet_length(entry_key)
       AND substr(entry_key, -${SHORT_KEY}) IN (
         SELECT substr(key, -${SHORT_KEY}) FROM entries WHERE session = :session GROUP BY 1 HAVING count(*) = 1
       )`,
    { session },
  )
}

/**
 * The chunks that are not yet compacted, with neighbours that could be one chunk together: a session that is saved as it
 * goes leaves one for every few records. One that has images, or that did not come from the agent itself, stands alone.
 */
function runsOfChunks(db: Database, session: string): number[][] {
  const chunks = db.tuples<[id: number, size: number, generation: number | null]>(
    `SELECT chunks.id, size, iif(format = agent AND chunks.id NOT IN (SELECT chunk FROM chunk_images), generation, NULL)
     FROM chunks JOIN sessions ON sessions.id = session
     WHERE session = :session AND chunks.id > coalesce((SELECT chunk FROM compacted WHERE session = :session), 0)
     ORDER BY chunks.id`,
    { session },
  )
  const runs: { ids: number[]; size: number; generation: number | null }[] = []
  for (const [id, size, generation] of chunks) {
    const run = runs.at(-1)
    if (generation !== null && run?.generation === generation && run.size + size <= MAX_JOINED_BYTES) {
      run.ids.push(id)
      run.size += size
    } else runs.push({ ids: [id], size, generation })
  }
  return runs.map(({ ids }) => ids)
}

function opened(db: Database, id: number): Opened | undefined {
  const chunk = db.get<Omit<Opened, 'lines'>>(
    `SELECT id, session, format, generation, reader_state AS readerState, size, brotli
     FROM chunks
     WHERE id = ? AND size <= ${MAX_CHUNK_BYTES}`,
    id,
  )
  return chunk && { ...chunk, lines: decompress(chunk) }
}

/** Splits a run wherever a reader that goes straight through it would find other entries than one that starts there. */
function joinable(run: Opened[]): Opened[][] {
  const agent = run.length > 1 ? findAgent(run[0]?.format ?? '') : undefined
  if (!agent) return run.map((chunk) => [chunk])
  const groups: Opened[][] = []
  let going: Reader | undefined
  for (const chunk of run) {
    const { readerState, lines } = chunk
    const entriesBy = (reader: Reader): Change[] => readLines(reader, lines).filter(({ type }) => type === 'entry')
    const fresh = agent.reader(fromJson(readerState))
    const entries = entriesBy(fresh)
    const mayJoin = lines.at(-1) === NEWLINE && !agent.transcripts.standsAlone?.(lines)
    if (mayJoin && going && isDeepStrictEqual(entriesBy(going), entries)) groups.at(-1)?.push(chunk)
    else {
      groups.push([chunk])
      going = mayJoin ? fresh : undefined
    }
  }
  return groups
}

/** Neighbouring chunks become one, under the id of the last. */
function tightening(db: Database, chunks: readonly Opened[]): Step {
  const lines = Buffer.concat(chunks.map((chunk) => chunk.lines))
  const brotli = compressTightly(lines)
  const olds = chunks.map(({ lines: _, ...old }) => old)
  const size = lines.length
  const span = { session: olds[0]?.session, first: olds[0]?.id, last: olds.at(-1)?.id }
  const isUnchanged = ({ id, brotli }: (typeof olds)[number]): unknown =>
    db.get('SELECT 1 FROM chunks WHERE id = ? AND brotli = ?', id, brotli)
  return {
    bytes: size,
    write() {
      if (brotli.length >= olds.reduce((sum, old) => sum + old.brotli.length, 0) || !olds.every(isUnchanged)) return
      db.run(
        `UPDATE chunks SET reader_state = (SELECT reader_state FROM chunks WHERE id = :first), size = :size, brotli = :brotli
         WHERE id = :last`,
        { ...span, size, brotli },
      )
      if (olds.length === 1) return
      db.run('UPDATE messages SET chunk = :last WHERE session = :session AND chunk >= :first AND chunk < :last', span)
      db.run('DELETE FROM chunks WHERE session = :session AND id >= :first AND id < :last', span)
    },
  }
}
