import { z } from 'zod'
import type { Batch, Source } from '../agent.ts'
import * as v1 from './v1/pull.ts'
import * as v2 from './v2/pull.ts'

const Cursor = v1.Cursor.extend({ v2: z.optional(v2.Cursor) })

/**
 * Turns what changed in a session's rows into records. An upgrade leaves the 1.x rows in place, and its copies of them
 * lack things. So whatever 1.x wrote is read from its own tables, whenever that is, and only the rest from those of 2.x.
 */
export async function* pull(source: Source, saved: unknown): AsyncGenerator<Batch> {
  const known = Cursor.safeParse(saved).data
  let restart = saved !== undefined && !known
  for (const batch of batches(source, known ?? { tail: [] })) {
    // The rows of 2.x may follow the last of 1.x.
    yield { ...batch, restart, last: false }
    restart = false
  }
}

function* batches(source: Source, { v2: newer, ...from }: z.infer<typeof Cursor>): Generator<Batch> {
  let older = from
  for (const batch of v1.batches(source, older)) {
    older = batch.cursor
    yield { ...batch, cursor: { ...older, v2: newer } }
  }
  // An upgrade drops an undo that was pending, which the first pass has to take back.
  for (const batch of v2.batches(source, newer ?? { undo: older.undo })) {
    yield { ...batch, cursor: { ...older, v2: batch.cursor } }
  }
}
