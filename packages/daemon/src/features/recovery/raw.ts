import type { Change } from '../../model/change.ts'
import { fromJson, readLines } from '../../system/readers/read-lines.ts'
import { chunkIdsOf, readChunk } from '../../system/store/chunks.ts'
import type { Database } from '../../system/store/database.ts'
import { readerFor } from '../../system/store/whole-messages.ts'

/** What is left of a session's raw records. Where an agent's own records took over from an import, only those. */
export function* rawChanges(db: Database, session: string): Generator<{ chunk: number; changes: Change[] }> {
  const ids = chunkIdsOf(db, session)
  const format = readChunk(db, ids.at(-1) ?? 0)?.format
  for (const id of ids) {
    const chunk = readChunk(db, id)
    if (!chunk || chunk.format !== format) continue
    yield { chunk: id, changes: readLines(readerFor(format, fromJson(chunk.readerState)), chunk.lines) }
  }
}

/** The keys of the messages among them. */
export function keysInRaw(db: Database, session: string): Set<string> {
  const keys = new Set<string>()
  for (const { changes } of rawChanges(db, session))
    for (const change of changes) if (change.type === 'entry' && change.message) keys.add(change.key)
  return keys
}
