import { type ChunkImage, linkImages, withImages } from './chunk-images.ts'
import { decompress } from './compression.ts'
import type { Database } from './database.ts'

/** Some raw records, compressed. Neither `size` nor `brotli` includes the images that were taken out of them. */
export interface Chunk {
  session: string
  /** Whose reader understands them: an agent's name, or the ingest format. */
  format: string
  generation: number
  /** That reader's state just before them, as JSON. */
  readerState: string | null
  size: number
  brotli: Uint8Array
}

export function addChunk(db: Database, chunk: Chunk, images: readonly ChunkImage[] = []): number {
  const { lastInsertRowid } = db.run(
    `INSERT INTO chunks (session, format, generation, reader_state, size, brotli)
     VALUES (:session, :format, :generation, :readerState, :size, :brotli)`,
    chunk,
  )
  linkImages(db, Number(lastInsertRowid), images)
  return Number(lastInsertRowid)
}

export function readChunk(db: Database, id: number): (Chunk & { lines: Buffer }) | undefined {
  const chunk = db.get<Chunk>(
    `SELECT session, format, generation, reader_state AS readerState, size, brotli
     FROM chunks
     WHERE id = ?`,
    id,
  )
  return chunk && { ...chunk, lines: withImages(db, id, decompress(chunk)) }
}

/** For an id that was read some time ago: compaction may have joined that chunk to later ones, under the id of the last. */
export function chunkFrom(db: Database, session: string, id: number): ReturnType<typeof readChunk> {
  const sql = 'SELECT min(id) FROM chunks WHERE session = ? AND id >= ?'
  return db.reading(() => readChunk(db, db.value<number | null>(sql, session, id) ?? 0))
}

/** One generation of a source, a chunk at a time. */
export function* rawLines(db: Database, session: string, generation: number): Generator<Buffer> {
  const given: { id: number; bytes: number }[] = []
  const isGone = ({ id }: { id: number }): boolean => !db.get('SELECT 1 FROM chunks WHERE id = ?', id)

  function readOn(): Buffer | undefined {
    const sql = 'SELECT id FROM chunks WHERE session = ? AND generation = ? AND id > ? ORDER BY id LIMIT 1'
    const id = db.value<number>(sql, session, generation, given.at(-1)?.id ?? 0) ?? 0
    const lines = readChunk(db, id)?.lines
    if (!lines) return undefined
    // Chunks that were given and are gone have been joined to this one meanwhile.
    const joined = given.splice(given.findLastIndex((each) => !isGone(each)) + 1)
    given.push({ id, bytes: lines.length })
    return lines.subarray(joined.reduce((sum, { bytes }) => sum + bytes, 0))
  }

  for (let lines = db.reading(readOn); lines; lines = db.reading(readOn)) yield lines
}

/** Those within `bytes` of a session's start or end. One statement fetches them all, so that none is joined meanwhile. */
export function* chunksAtBothEnds(
  db: Database,
  session: string,
  format: string,
  bytes: number,
): Generator<Pick<Chunk, 'readerState'> & { lines: Buffer }> {
  const sql = `
    SELECT id, reader_state AS readerState, size, brotli
    FROM chunks
    WHERE id IN (
      SELECT id
      FROM (
        SELECT id, sum(size) OVER (ORDER BY id) - size AS earlier, sum(size) OVER (ORDER BY id DESC) - size AS later
        FROM chunks
        WHERE session = ? AND format = ?
      )
      WHERE min(earlier, later) < ?
    )
    ORDER BY id`
  type Row = Pick<Chunk, 'readerState' | 'size' | 'brotli'> & { id: number }
  for (const chunk of db.all<Row>(sql, session, format, bytes))
    yield { readerState: chunk.readerState, lines: withImages(db, chunk.id, decompress(chunk)) }
}

/** The size of a session's raw records, with their images and its side files. */
export function rawBytesOf(db: Database, session: string): number {
  const sql = `
    SELECT sum(size) FROM (
      SELECT size FROM chunks WHERE session = :session
      UNION ALL
      SELECT size FROM blobs WHERE hash IN (
        SELECT blob FROM chunks JOIN chunk_images ON chunk = id WHERE session = :session
        UNION ALL
        SELECT blob FROM side_files WHERE session = :session))`
  return db.value<number | null>(sql, { session }) ?? 0
}

export function chunkIdsOf(db: Database, session: string): number[] {
  return db.column('SELECT id FROM chunks WHERE session = ? ORDER BY id', session)
}

export function setReaderState(db: Database, id: number, state: string | null): void {
  db.run('UPDATE chunks SET reader_state = ? WHERE id = ?', state, id)
}
