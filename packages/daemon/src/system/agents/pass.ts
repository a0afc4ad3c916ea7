// Pulling from a database, one snapshot at a time.
import type { Batch } from './agent.ts'
import { BATCH_BYTES, MAX_LINE_BYTES } from './jsonl-file.ts'
import { toLines } from './records.ts'

/** A batch in the making. Each step adds its records and moves the cursor past them. */
export interface Pass<Cursor = unknown> {
  cursor: Cursor
  lines: Buffer[]
  bytes: number
  oversized: number
}

export function startPass<Cursor>(cursor: Cursor): Pass<Cursor> {
  return { cursor: structuredClone(cursor), lines: [], bytes: 0, oversized: 0 }
}

/** Makes one pass after another, until one has room left. */
export function* batchesOf<Cursor>(
  from: Cursor,
  nextPass: (cursor: Cursor) => Pass<Cursor> | undefined,
): Generator<Batch & { cursor: Cursor }> {
  for (let pass = nextPass(from); pass && pass.bytes > 0; pass = nextPass(pass.cursor)) {
    yield { lines: Buffer.concat(pass.lines), cursor: pass.cursor, oversized: pass.oversized, last: hasRoom(pass) }
    if (hasRoom(pass)) return
  }
}

export function hasRoom({ bytes }: Pass): boolean {
  return bytes < BATCH_BYTES
}

export function addRecord(pass: Pass, record: object): void {
  const line = toLines([record])
  pass.bytes += line.length
  if (line.length > MAX_LINE_BYTES) pass.oversized++
  else pass.lines.push(line)
}
