import { createHash } from 'node:crypto'
import type { Batch } from '../agent.ts'
import { BATCH_BYTES, MAX_LINE_BYTES } from '../jsonl-file.ts'
import type { RawRecord, Revert } from './records.ts'

/** How many of the last messages are compared on every pull. Prompts can queue up behind a reply that is still open. */
export const TAIL = 6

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
    yield { lines: Buffer.concat(pass.lines), cursor: pass.cursor, oversized: pass.oversized }
    if (hasRoom(pass)) return
  }
}

export function hasRoom({ bytes }: Pass): boolean {
  return bytes < BATCH_BYTES
}

export function add(pass: Pass, record: RawRecord): void {
  const line = Buffer.from(`${JSON.stringify(record)}\n`)
  pass.bytes += line.length
  if (line.length > MAX_LINE_BYTES) pass.oversized++
  else pass.lines.push(line)
}

/** Takes back the undo that was saved, unless the session still has it. It comes before the pass's messages. */
export function addRedo(pass: Pass<{ undo?: string }>, revert: Revert | undefined): void {
  const { cursor } = pass
  if (!cursor.undo || (revert && cursor.undo === undoKey(revert))) return
  add(pass, { type: 'redo' })
  cursor.undo = undefined
}

/** It comes after the last of the messages, since it points at one. */
export function addUndo(pass: Pass<{ undo?: string }>, revert: Revert | undefined): void {
  if (!revert || pass.cursor.undo || !hasRoom(pass)) return
  add(pass, { type: 'undo', revert })
  pass.cursor.undo = undoKey(revert)
}

export function addRemoval(pass: Pass<{ undo?: string }>, after: string | undefined): void {
  add(pass, { type: 'removal', after })
  pass.cursor.undo = undefined
}

function undoKey({ messageID, partID }: Revert): string {
  return `${messageID}:${partID ?? ''}`
}

export function digest(value: unknown): string {
  return createHash('sha1').update(JSON.stringify(value)).digest('base64url').slice(0, 16)
}
