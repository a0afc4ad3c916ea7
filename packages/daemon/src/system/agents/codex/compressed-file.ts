import type { Batch } from '../agent.ts'
import { BATCH_BYTES, describeFile, MAX_LINE_BYTES } from '../jsonl-file.ts'
import { NEWLINE, toLines } from '../records.ts'
import { UNREADABLE, unpack } from './zstd.ts'

/** A record that Handshake adds where a compressed file could be read no further. */
export const UNREADABLE_RECORD = 'handshake_unreadable_compression'

/** The lines of a zstd file. Such a file never grows, so it is read once, as far as it can be. */
export async function* pullCompressed(path: string, saved: unknown): AsyncGenerator<Batch> {
  const stamp = describeFile(path)?.stamp
  if (stamp !== undefined && saved === stamp) return
  let restart = saved !== undefined
  let pending: Uint8Array[] = []
  let size = 0
  let oversized = 0
  let skipping = false

  for await (let block of unpack(path)) {
    if (block === UNREADABLE) {
      yield { lines: wholeLines(pending), cursor: 'unfinished', restart }
      pending = [toLines([{ type: UNREADABLE_RECORD, payload: {} }])]
      restart = false
      break
    }
    if (skipping) {
      const end = block.indexOf(NEWLINE)
      if (end < 0) continue
      block = block.subarray(end + 1)
      skipping = false
    }
    const whole = block.lastIndexOf(NEWLINE) + 1
    size += block.length
    if (size > MAX_LINE_BYTES && whole === 0) {
      pending = [wholeLines(pending)]
      size = 0
      skipping = true
      oversized++
    } else if (size < BATCH_BYTES || whole === 0) {
      pending.push(block)
    } else {
      const lines = Buffer.concat([...pending, block.subarray(0, whole)])
      pending = [block.subarray(whole)]
      size = block.length - whole
      yield { lines, cursor: 'unfinished', restart }
      restart = false
    }
  }
  yield { lines: Buffer.concat(pending), cursor: stamp, restart, oversized }
}

function wholeLines(blocks: Uint8Array[]): Buffer {
  const ended = Buffer.concat(blocks.slice(0, blocks.findLastIndex((block) => block.includes(NEWLINE)) + 1))
  return ended.subarray(0, ended.lastIndexOf(NEWLINE) + 1)
}
