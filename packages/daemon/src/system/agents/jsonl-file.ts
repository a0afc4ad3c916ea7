import { createHash } from 'node:crypto'
import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { unlessMissing } from '@handshake/core/errors'
import { z } from 'zod'
import { jsonIn } from '../../model/json.ts'
import type { Batch, Source } from './agent.ts'
import { NEWLINE } from './records.ts'

export const BATCH_BYTES = 512 * 1024
export const MAX_LINE_BYTES = 128 * 1024 * 1024

/** Reads are synchronous, and a caller that stores nothing of them never waits. */
const BATCHES_A_TURN = 4
const SAMPLE_BYTES = 4096
const INNER_SAMPLES = 6
const ENDING_BYTES = 16

const Mark = z.object({ offset: z.number(), fingerprint: z.string() })
type Mark = z.infer<typeof Mark>

/** `searched` is how far a long line that has not ended yet is known to reach. */
const Cursor = Mark.extend({ inode: z.number(), searched: Mark.optional() })
type Cursor = z.infer<typeof Cursor>

/** The part of a `Source` that comes from its file, or nothing when there is no such file. */
export function describeFile(path: string): Pick<Source, 'path' | 'updatedAt' | 'stamp'> | undefined {
  const stats = unlessMissing(() => statSync(path))
  if (!stats?.isFile()) return undefined
  return { path, updatedAt: Math.floor(stats.mtimeMs), stamp: `${stats.ino}:${stats.size}:${stats.ctimeMs}` }
}

/** The first bytes of a file, or nothing when there is no such file. */
export function openingOf(path: string, length: number): Buffer | undefined {
  const fd = unlessMissing(() => openSync(path, 'r'))
  if (fd === undefined) return undefined
  try {
    return readAt(fd, 0, length)
  } finally {
    closeSync(fd)
  }
}

/**
 * Follows an append-only JSONL file from a saved cursor. Since the last pull the file may have grown, been cut, been
 * swapped by a rename or been overwritten in place; in all but the first case it is read again from its start.
 */
export async function* pullLines(path: string, saved: unknown): AsyncGenerator<Batch> {
  const file = openSync(path, 'r')
  try {
    const { size, ino: inode } = fstatSync(file)
    const cursor = Cursor.safeParse(saved).data
    const continues = cursor?.inode === inode && stillHolds(file, cursor, size)
    let restart = saved !== undefined && !continues
    let offset = continues ? cursor.offset : 0
    let searched = continues && cursor.searched && stillHolds(file, cursor.searched, size) ? cursor.searched.offset : 0
    for (let count = 1; ; count++) {
      const length = await measureBatch(file, offset, Math.max(offset, searched), size)
      const unfinished = length.bytes === 0 && size - offset > BATCH_BYTES && searched < size
      if (length.bytes === 0 && !restart && !unfinished) return
      const oversized = length.bytes > MAX_LINE_BYTES
      const lines = oversized ? Buffer.alloc(0) : (length.lines ?? readAt(file, offset, length.bytes))
      offset += length.bytes
      const next: Cursor = { offset, inode, fingerprint: fingerprint(file, offset) }
      if (unfinished) {
        searched = size
        next.searched = { offset: size, fingerprint: fingerprint(file, size) }
      }
      yield { lines, movable: true, cursor: next, restart, oversized: Number(oversized), last: offset === size }
      restart = false
      if (count % BATCHES_A_TURN === 0) await nextTurn()
    }
  } finally {
    closeSync(file)
  }
}

function stillHolds(file: number, mark: Mark, size: number): boolean {
  return size >= mark.offset && fingerprint(file, mark.offset) === mark.fingerprint
}

/** A hash of evenly spread samples of the consumed bytes, both ends included, so that its cost is constant. */
function fingerprint(file: number, end: number): string {
  const hash = createHash('sha1')
  const samples = INNER_SAMPLES + 2
  if (end <= samples * SAMPLE_BYTES) return hash.update(readAt(file, 0, end)).digest('base64')
  const step = (end - SAMPLE_BYTES) / (samples - 1)
  for (let n = 0; n < samples; n++) hash.update(readAt(file, Math.round(n * step), SAMPLE_BYTES))
  return hash.digest('base64')
}

/** Synchronous: a read on the thread pool would wait behind each of an import's commits, and leave its parser idle. */
function readAt(file: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length)
  return buffer.subarray(0, readSync(file, buffer, 0, length, position))
}

/**
 * How far the next run of whole lines reaches. A line longer than a batch is a batch of its own. Up to `searched`,
 * an earlier look found no newline.
 */
async function measureBatch(
  file: number,
  start: number,
  searched: number,
  size: number,
): Promise<{ bytes: number; lines?: Buffer }> {
  if (searched === size) return { bytes: 0 }
  let position = searched
  if (position === start) {
    const first = readAt(file, start, Math.min(BATCH_BYTES, size - start))
    const whole = first.lastIndexOf(NEWLINE) + 1
    if (whole > 0) return { bytes: whole, lines: first.subarray(0, whole) }
    position += first.length
  }
  for (const buffer = Buffer.allocUnsafe(BATCH_BYTES); position < size; position += BATCH_BYTES) {
    await nextTurn()
    const bytesRead = readSync(file, buffer, 0, Math.min(BATCH_BYTES, size - position), position)
    const end = buffer.subarray(0, bytesRead).indexOf(NEWLINE)
    if (end >= 0) return { bytes: position + end + 1 - start }
  }

  // No newline yet: the writer is in the middle of a record, unless what is there already parses.
  const ending = readAt(file, Math.max(start, size - ENDING_BYTES), ENDING_BYTES)
  if (size - start > MAX_LINE_BYTES || !ending.toString().trimEnd().endsWith('}')) return { bytes: 0 }
  const rest = readAt(file, start, size - start)
  return jsonIn(rest.toString()) === undefined ? { bytes: 0 } : { bytes: rest.length, lines: rest }
}
