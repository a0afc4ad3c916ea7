// A message's parts are too short to compress alone. So those of a quiet session are moved into packs, and its rows keep the
// rest. The column `parts` holds a JSON array, or the number of a line in a pack.
import { type Compressed, compressTightly, decompress, GarbledValue } from './compression.ts'
import type { Database } from './database.ts'

/** Reading one message costs as much as its whole pack. */
const PACK_BYTES = 32 * 1024
const MAX_LINES = 500
/** A restore reads every message, and packed ones take a third longer. In a longer session that would be felt. */
const MAX_MESSAGES = 5000

/** Conditions on a row of `messages`. */
export const IS_PACKED = `parts NOT LIKE '[%'`
export const LACKS_PACK = `${IS_PACKED} AND NOT coalesce(id >= (
  SELECT first FROM packs WHERE packs.session = messages.session AND last >= messages.id ORDER BY last LIMIT 1), false)`

interface Pack extends Compressed {
  first: number
  last: number
}

export interface Draft extends Pack {
  session: string
  messages: [id: number, parts: string][]
}

interface Opened {
  pack: Pack
  lines: string[]
}

/** For callers that ask for a session's messages one by one. */
const lastOpened = new WeakMap<Database, Opened>()

/** Gives the JSON that a message's column `parts` stands for. Use it within the `db.reading` that read the column. */
export function unpacker(db: Database): (id: number, parts: string) => string {
  let opened: Opened | undefined
  return (id, parts) => {
    if (parts.startsWith('[')) return parts
    if (!opened || id < opened.pack.first || id > opened.pack.last) opened = openPackOf(db, id)
    const line = opened?.lines[Number(parts)]
    if (line === undefined) throw new GarbledValue('A message is missing from its pack.')
    return line
  }
}

function openPackOf(db: Database, id: number): Opened | undefined {
  const pack = db.get<Pack>(
    `SELECT first, last, size, brotli FROM packs
     WHERE session = (SELECT session FROM messages WHERE id = :id) AND last >= :id
     ORDER BY last LIMIT 1`,
    { id },
  )
  if (!pack || id < pack.first) return undefined
  const known = lastOpened.get(db)
  const isKnown = known && Buffer.compare(known.pack.brotli, pack.brotli) === 0
  const opened = { pack, lines: isKnown ? known.lines : decompress(pack).toString('latin1').split('\n') }
  lastOpened.set(db, opened)
  return opened
}

/** Packs for the messages that follow a session's last pack. */
export function* draftPacks(db: Database, session: string): Generator<Draft> {
  if (db.get('SELECT 1 FROM sessions WHERE id = ? AND message_count > ?', session, MAX_MESSAGES)) return
  let after = db.value<number | null>('SELECT max(last) FROM packs WHERE session = ?', session) ?? 0
  for (;;) {
    const messages = nextPackful(db, session, after)
    const [first, last] = [messages[0]?.[0], messages.at(-1)?.[0]]
    if (first === undefined || last === undefined) return
    const lines = Buffer.from(inAscii(messages.map(([, parts]) => parts).join('\n')))
    yield { session, first, last, messages, size: lines.length, brotli: compressTightly(lines) }
    after = last
  }
}

/** The same JSON. Not having to decode UTF-8 wins back some of the time that decompressing takes. */
function inAscii(json: string): string {
  return json.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

function nextPackful(db: Database, session: string, after: number): Draft['messages'] {
  const sizes = db.tuples<[number, number]>(
    `SELECT id, octet_length(parts) FROM messages WHERE session = ? AND id > ? ORDER BY id LIMIT ${MAX_LINES}`,
    session,
    after,
  )
  let room = PACK_BYTES
  const messages: Draft['messages'] = []
  for (const [id, bytes] of sizes) {
    const parts = db.value<string>('SELECT parts FROM messages WHERE id = ?', id)
    if (parts?.startsWith('[') && !parts.includes('\n')) messages.push([id, parts])
    room -= bytes
    if (room <= 0) break
  }
  return messages
}

/** A message that has changed or gone since the draft was made is left alone. Call it inside a transaction. */
export function addPack(db: Database, { messages, ...pack }: Draft): void {
  // SQLite joins half-empty pages when rows are deleted, but not when they shrink.
  const rows = messages.flatMap(([id, parts], line) =>
    db.tuples(
      `DELETE FROM messages WHERE id = ? AND session = ? AND parts = ?
       RETURNING id, session, parent, live, carried, role, time, chunk, entry_key, ?`,
      ...[id, pack.session, parts, String(line)],
    ),
  )
  if (rows.length === 0) return
  db.run(
    'INSERT INTO packs (session, first, last, size, brotli) VALUES (:session, :first, :last, :size, :brotli)',
    pack,
  )
  for (const row of rows) {
    db.run(
      `INSERT INTO messages (id, session, parent, live, carried, role, time, chunk, entry_key, parts)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      ...row,
    )
  }
}
