import { type Compressed, compressTightly, decompress } from './compression.ts'
import type { Database } from './database.ts'
import { addPack, draftPacks } from './packs.ts'

/** A larger chunk is one huge line, and stays as it is. */
const MAX_CHUNK_BYTES = 8 * 1024 * 1024

/** A prepared write, for a transaction. It does nothing if what it replaces has changed since. */
export interface Step {
  /** How much it replaces, uncompressed. */
  bytes: number
  write(): void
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
  const chunks = db.column<number>(
    `SELECT id FROM chunks
     WHERE session = :session AND id > coalesce((SELECT chunk FROM compacted WHERE session = :session), 0)
     ORDER BY id`,
    { session },
  )
  for (const draft of draftPacks(db, session)) yield { bytes: draft.size, write: () => addPack(db, draft) }
  for (const id of chunks) {
    const old = db.get<Compressed>('SELECT size, brotli FROM chunks WHERE id = ? AND size <= ?', id, MAX_CHUNK_BYTES)
    const tighter = old && compressTightly(decompress(old))
    yield {
      bytes: old?.size ?? 0,
      write() {
        if (tighter && tighter.length < old.brotli.length)
          db.run('UPDATE chunks SET brotli = ? WHERE id = ? AND brotli = ?', tighter, id, old.brotli)
        db.run('REPLACE INTO compacted SELECT session, id FROM chunks WHERE id = ? AND session = ?', id, session)
      },
    }
  }
}
