import type { Part } from '../../model/message.ts'
import type { Unabridge } from '../../model/session.ts'
import type { Reader } from '../agents/agent.ts'
import { requireAgent } from '../agents/index.ts'
import { exportReader, IMPORTED_FORMAT } from '../readers/export-reader.ts'
import { INGEST_FORMAT, ingestReader } from '../readers/ingest-reader.ts'
import { fromJson, readLines } from '../readers/read-lines.ts'
import { chunkFrom } from './chunks.ts'
import type { Database } from './database.ts'
import { readSideFile } from './side-files.ts'

/** Compaction cuts the key in a message's origin to so many last characters, where no other of the session ends in them. */
export const SHORT_KEY = 6
const CHUNKS_KEPT = 4
/** A chunk larger than this is one huge line, and is kept only until another is read. */
const MAX_KEPT_BYTES = 8 * 1024 * 1024

/** Gives a session's abridged messages their whole content back, by reading the raw chunk that each came from again. */
export function unabridger(db: Database, session: string): Unabridge {
  let recent: Replayed[] = []

  function partsIn(id: number): Map<string, Part[]> {
    const known = recent.find((each) => each.id === id)
    if (known) return known.parts
    recent = recent.filter(({ bytes }) => bytes <= MAX_KEPT_BYTES).slice(1 - CHUNKS_KEPT)
    const replayed = replay(db, session, id)
    recent.push(replayed)
    return replayed.parts
  }

  function withSideFile(part: Part): Part {
    if (part.type !== 'tool_result' || !part.file) return part
    const content = readSideFile(db, session, part.file)
    return content ? { ...part, output: content.toString() } : part
  }

  return (message) => {
    const parts = (message.origin && partsIn(message.origin.chunk).get(message.origin.key)) ?? message.parts
    return { ...message, parts: parts.map(withSideFile), origin: undefined }
  }
}

interface Replayed {
  id: number
  bytes: number
  parts: Map<string, Part[]>
}

function replay(db: Database, session: string, id: number): Replayed {
  const parts = new Map<string, Part[]>()
  const chunk = chunkFrom(db, session, id)
  if (!chunk) return { id, bytes: 0, parts }
  const reader = readerFor(chunk.format, fromJson(chunk.readerState))
  for (const change of readLines(reader.withoutTokens ?? reader, chunk.lines)) {
    if (change.type !== 'entry' || !change.message) continue
    if (change.revises || !parts.has(change.key)) parts.set(change.key, change.message.parts)
  }
  for (const [key, each] of [...parts]) if (!parts.has(key.slice(-SHORT_KEY))) parts.set(key.slice(-SHORT_KEY), each)
  return { id, bytes: chunk.lines.length, parts }
}

export function readerFor(format: string, state: unknown): Reader {
  if (format === IMPORTED_FORMAT) return exportReader()
  return format === INGEST_FORMAT ? ingestReader() : requireAgent(format).reader(state)
}
