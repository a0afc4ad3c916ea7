import { z } from 'zod'
import type { Batch, Source } from '../agent.ts'
import { addRecord, batchesOf, hasRoom, type Pass, startPass } from '../pass.ts'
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
  let restart = saved !== undefined && !known
  const fromDatabase = (cursor: Cursor): Pass<Cursor> | undefined =>
    withDatabase(source.path, (connection) => nextPass(connection, source.nativeId, cursor))
  for (const batch of batchesOf(known ?? { last: 0 }, fromDatabase)) {
    yield { ...batch, restart }
    restart = false
  }
}

function nextPass(connection: Connection, id: string, from: Cursor): Pass<Cursor> | undefined {
  const { db } = connection
  const session = SessionRow.safeParse(db.prepare('SELECT * FROM sessions WHERE id = ?').get(id)).data
  if (!session) return undefined

  const pass = startPass(from)
  const { cursor } = pass

  const version = JSON.stringify(session)
  if (version !== cursor.session) addRecord(pass, { type: 'session', row: session })
  cursor.session = version

  const kept = survivors(connection, id, cursor)
  if (kept) addRecord(pass, { type: 'rewind', kept })

  const rows = db.prepare<[string, number], Row>('SELECT * FROM messages WHERE session_id = ? AND id > ? ORDER BY id')
  for (const row of rows.iterate(id, cursor.last)) {
    const filled = Object.entries(row).filter(([, value]) => value !== null)
    addRecord(pass, { type: 'message', row: Object.fromEntries(filled) })
    const message = MessageRow.safeParse(row).data
    if (message && isHistory(message)) cursor.head = { id: row.id, key: keyOf(message) }
    cursor.last = row.id
    if (!hasRoom(pass)) break
  }
  return pass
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
