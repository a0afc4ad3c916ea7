import { createReadStream } from 'node:fs'
import { Decompress } from 'fzstd'

/** Ends the blocks of a file that is cut or corrupt, or that asks for too much memory. */
export const UNREADABLE = Symbol('unreadable')

/** What zstd itself accepts by default. The decoder allocates the window at once, and shifts it for every block. */
const MAX_WINDOW_BYTES = 128 * 1024 * 1024
/** Whatever is pushed is unpacked at once, and four bytes can stand for 128 KB. */
const PUSH_BYTES = 512

export async function* unpack(path: string): AsyncGenerator<Buffer | typeof UNREADABLE> {
  const blocks: Buffer[] = []
  const stream = new Decompress((block) => blocks.push(Buffer.from(block)))
  function push(bytes: Uint8Array, last = false): boolean {
    try {
      stream.push(bytes, last)
      return true
    } catch {
      return false
    }
  }

  let opening = true
  for await (const chunk of createReadStream(path)) {
    if (opening && windowOf(chunk) > MAX_WINDOW_BYTES) return yield UNREADABLE
    opening = false
    for (let start = 0; start < chunk.length; start += PUSH_BYTES) {
      const sound = push(chunk.subarray(start, start + PUSH_BYTES))
      yield* blocks.splice(0)
      if (!sound) return yield UNREADABLE
    }
  }
  const sound = push(new Uint8Array(), true)
  yield* blocks
  if (!sound) yield UNREADABLE
}

/** The window that a frame's header asks for. A frame of a single segment gives its content's size instead. */
function windowOf(frame: Buffer): number {
  const header = Buffer.concat([frame], 18)
  const flags = header.readUInt8(4)
  if (flags & 0x20) {
    const dictionaryBytes = (1 << (flags & 3)) >> 1
    const size = header.subarray(5 + dictionaryBytes).subarray(0, 1 << (flags >> 6))
    return size.reduceRight((sum, byte) => sum * 256 + byte, 0)
  }
  const descriptor = header.readUInt8(5)
  return 2 ** (10 + (descriptor >> 3)) * (1 + (descriptor & 7) / 8)
}
