import { setImmediate } from 'node:timers/promises'
import type { Guidance } from '../../model/guidance.ts'
import type { Agent, Reader } from '../agents/agent.ts'
import { NEWLINE, parseRecords } from '../agents/records.ts'
import { fromJson, readLines } from '../readers/read-lines.ts'
import { chunksAtBothEnds } from './chunks.ts'
import type { Database } from './database.ts'
import { type Place, placeOfEntry } from './tree.ts'

/** Of a longer transcript, only this much of the start and of the end is looked through. */
const END_BYTES = 8 * 2 ** 20

export interface Recorded extends Guidance {
  /** The message that it came with or after. */
  place: Place | undefined
}

/** What an agent's own raw records say that it gave its model, oldest first, and on any branch. */
export async function recordedGuidance(db: Database, session: string, agent: Agent): Promise<Recorded[]> {
  const { recorded } = agent.instructions
  if (!recorded) return []
  const all: Recorded[] = []
  for (const chunk of chunksAtBothEnds(db, session, agent.name, END_BYTES)) {
    // Lets the caller's other work, such as a chain of git commands, go on.
    await setImmediate()
    let reader: Reader | undefined
    let readTo = 0
    let key: string | undefined
    for (const [start, end] of linesWith(chunk.lines, recorded.signs)) {
      const found = [...parseRecords(chunk.lines.subarray(start, end))].flatMap(recorded.read)
      if (found.length === 0) continue
      reader ??= agent.reader(fromJson(chunk.readerState))
      key = readLines(reader, chunk.lines.subarray(readTo, end)).findLast((each) => each.type === 'entry')?.key ?? key
      readTo = end
      const place = key === undefined ? undefined : placeOfEntry(db, session, key)
      for (const each of found) all.push({ ...each, place })
    }
  }
  return all
}

/** Where the lines that hold one of some texts start and end, in order. */
function linesWith(lines: Buffer, signs: readonly string[]): [start: number, end: number][] {
  const ends = new Map<number, number>()
  for (const sign of signs) {
    for (let at = lines.indexOf(sign); at >= 0; ) {
      const end = lines.indexOf(NEWLINE, at) + 1 || lines.length
      ends.set(lines.lastIndexOf(NEWLINE, at) + 1, end)
      at = lines.indexOf(sign, end)
    }
  }
  return [...ends].sort(([a], [b]) => a - b)
}
