import { z } from 'zod'
import type { Batch, Source } from '../agent.ts'
import { BATCH_BYTES, MAX_LINE_BYTES } from '../jsonl-file.ts'
import { toLines } from '../records.ts'
import { type Connection, withDatabase } from './database.ts'
import { isHistory, keyOf, MessageRow, SessionRow } from './schema.ts'

/** How many of the pulled messages a rewind names. Some rows are scaffolding, of which nothing was saved. */
const ANCHORS = 10

const Cursor = z.object({
  /** The id of the last row that was pulled. */
  last: z.number(),
  /** The last pulled row that was history. */
  head: z.object({ id: z.number(), key: z.string() }).optional(),
  session: z.string().optional(),
})
type Cursor = z.infer<typeof Cursor>

type Row = { id: number } & Record<string, unknown>

export async function* pull(source: Source, saved: unknown): AsyncGenerator<Batch> {
  const known = Cursor.safeParse(saved).data
  let cursor: Cursor = known ?? { last: 0 }
  for (let restart = saved !== undefined && !known; ; restart = false) {
    const batch = withDatabase(source.path, (connection) => nextBatch(connection, source.nativeId, { ...cursor }))
    if (!batch) return
    cursor = batch.cursor
    yield { ...batch, restart }
    if (batch.last) return
  }
}

/** Moves the cursor past what it gives. */
function nextBatch(connection: Connection, id: string, cursor: Cursor): (Batch & { cursor: Cursor }) | undefined {
  const { db } = connection
  const session = SessionRow.safeParse(db.prepare('SELECT * FROM sessions WHERE id = ?').get(id)).data
  if (!session) return undefined

  const lines: Buffer[] = []
  let bytes = 0
  let oversized = 0
  function add(record: unknown): void {
    const line = toLines([record])
    bytes += line.length
    if (line.length > MAX_LINE_BYTES) oversized++
    else lines.push(line)
  }

  const version = JSON.stringify(session)
  if (version !== cursor.session) add({ type: 'session', row: session })
  cursor.session = version

  const kept = survivors(connection, id, cursor)
  if (kept) add({ type: 'rewind', kept })

  const rows = db.prepare<[string, number], Row>('SELECT * FROM messages WHERE session_id = ? AND id > ? ORDER BY id')
  for (const row of rows.iterate(id, cursor.last)) {
    add({ type: 'message', row: Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null)) })
    const message = MessageRow.safeParse(row).data
    if (message && isHistory(message)) cursor.head = { id: row.id, key: keyOf(message) }
    cursor.last = row.id
    if (bytes >= BATCH_BYTES) break
  }
  if (bytes === 0) return undefined
  return { lines: Buffer.concat(lines), cursor, oversized, last: bytes < BATCH_BYTES }
}

/**
 * What a rewind left, if there was one. A rewind and a compaction both retire rows in place, but only a compaction
 * inserts them again.
 */
function survivors({ db, isHistory: test }: Connection, id: string, cursor: Cursor): string[] | undefined {
  const { head, last } = cursor
  if (!head || db.prepare(`SELECT 1 FROM messages WHERE id = ? AND ${test}`).get(head.id)) return undefined
  const history: { id: number; key: string }[] = []
  for (const row of db.prepare(`SELECT * FROM messages WHERE session_id = ? AND ${test} ORDER BY id`).iterate(id)) {
    const message = MessageRow.safeParse(row).data
    if (message) history.push({ id: message.id, key: keyOf(message) })
  }
  // No rows at all is a session that is being deleted or rewritten, which must not empty what was saved.
  if (!db.prepare('SELECT 1 FROM messages WHERE session_id = ?').get(id)) return undefined
  const pulled = history.filter((each) => each.id <= last)
  cursor.head = pulled.at(-1)
  if (history.some(({ key }) => key === head.key)) return undefined
  return history.slice(Math.max(0, pulled.length - ANCHORS)).map(({ key }) => key)
}
