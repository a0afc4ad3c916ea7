import { promisify } from 'node:util'
import { brotliCompress, brotliDecompressSync, constants } from 'node:zlib'

const QUALITY = 3
const MAX_OUTPUT_STEP = 128 * 1024

/** Runs on the thread pool, beside whatever the caller does next. */
export function compress(bytes: Uint8Array): Promise<Buffer> {
  return promisify(brotliCompress)(bytes, {
    // Each time the output buffer fills, the work waits for the event loop.
    chunkSize: Math.min(MAX_OUTPUT_STEP, bytes.length + 64),
    params: { [constants.BROTLI_PARAM_QUALITY]: QUALITY, [constants.BROTLI_PARAM_SIZE_HINT]: bytes.length },
  })
}

export function decompress({ brotli, size }: { brotli: Buffer; size: number }): Buffer {
  return brotliDecompressSync(brotli, { chunkSize: size + 64 })
}
