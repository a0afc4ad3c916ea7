import type { Guidance } from '../../model/guidance.ts'
import type { Agent } from '../agents/agent.ts'
import { NEWLINE, parseRecords } from '../agents/records.ts'
import { fromJson, readLines } from '../readers/read-lines.ts'
import { readChunk } from './chunks.ts'
import type { Database } from './database.ts'
import { type Place, placeOfEntry } from './tree.ts'

/** Of a longer transcript, only this much of the start and of the end is looked through. */
const END_BYTES = 16 * 2 ** 20

const CHUNKS_AT_BOTH_ENDS = `
  SELECT id
  FROM (
    SELECT id, sum(size) OVER (ORDER BY id) - size AS earlier, sum(size) OVER (ORDER BY id DESC) - size AS later
    FROM chunks
    WHERE session = ? AND format = ?
  )
  WHERE min(earlier, later) < ?
  ORDER BY id`

export interface Recorded extends Guidance {
  /** The message that it came with or after. */
  place: Place | undefined
}

/** What an agent's own raw records say that it gave its model, oldest first, and on any branch. */
export function recordedGuidance(db: Database, session: string, agent: Agent): Recorded[] {
  const { recorded } = agent.instructions
  const found: Recorded[] = []
  if (!recorded) return found
  for (const id of db.column<number>(CHUNKS_AT_BOTH_ENDS, session, agent.name, END_BYTES)) {
    const chunk = readChunk(db, id)
    if (!chunk) continue
    const end = Math.max(...recorded.signs.map((sign) => chunk.lines.lastIndexOf(sign)))
    if (end < 0) continue
    const reader = agent.reader(fromJson(chunk.readerState))
    let key: string | undefined
    for (let start = 0; start <= end; ) {
      const next = chunk.lines.indexOf(NEWLINE, start) + 1 || chunk.lines.length
      const line = chunk.lines.subarray(start, next)
      start = next
      key = readLines(reader, line).find((change) => change.type === 'entry')?.key ?? key
      if (!recorded.signs.some((sign) => line.includes(sign))) continue
      const place = key === undefined ? undefined : placeOfEntry(db, session, key)
      for (const record of parseRecords(line)) for (const each of recorded.read(record)) found.push({ ...each, place })
    }
  }
  return found
}
