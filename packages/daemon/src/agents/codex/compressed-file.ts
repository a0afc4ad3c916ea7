import { createReadStream } from 'node:fs'
import { Decompress } from 'fzstd'
import type { Batch } from '../agent.ts'
import { BATCH_BYTES, describeFile, MAX_LINE_BYTES } from '../jsonl-file.ts'

const NEWLINE = 0x0a
/** Small, since rollouts can be compressed a hundredfold and a read is unpacked at once. */
const READ_BYTES = 16 * 1024

/** The lines of a zstd file. Such a file never grows, so it is read whole or not at all. */
export async function* pullCompressed(path: string, saved: unknown): AsyncGenerator<Batch> {
  const stamp = describeFile(path)?.stamp
  if (stamp !== undefined && saved === stamp) return
  let restart = saved !== undefined
  let pending: Uint8Array[] = []
  let size = 0
  let oversized = 0
  let skipping = false

  for await (let block of unpack(path)) {
    if (skipping) {
      const end = block.indexOf(NEWLINE)
      if (end < 0) continue
      block = block.subarray(end + 1)
      skipping = false
    }
    const whole = block.lastIndexOf(NEWLINE) + 1
    size += block.length
    if (size > MAX_LINE_BYTES && whole === 0) {
      const held = Buffer.concat(pending)
      pending = [Buffer.from(held.subarray(0, held.lastIndexOf(NEWLINE) + 1))]
      size = 0
      skipping = true
      oversized++
    } else if (size < BATCH_BYTES || whole === 0) {
      pending.push(block)
    } else {
      yield { lines: Buffer.concat([...pending, block.subarray(0, whole)]), cursor: 'unfinished', restart }
      pending = [block.subarray(whole)]
      size = block.length - whole
      restart = false
    }
  }
  yield { lines: Buffer.concat(pending), cursor: stamp, restart, oversized }
}

async function* unpack(path: string): AsyncGenerator<Buffer> {
  const blocks: Buffer[] = []
  const stream = new Decompress((block) => blocks.push(Buffer.from(block)))
  for await (const chunk of createReadStream(path, { highWaterMark: READ_BYTES })) {
    stream.push(chunk)
    yield* blocks.splice(0)
  }
  stream.push(new Uint8Array(), true)
  yield* blocks
}
