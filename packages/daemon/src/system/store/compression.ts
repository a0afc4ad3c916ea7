import { promisify } from 'node:util'
import { type BrotliOptions, brotliCompress, brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib'
import { codeOf } from '@handshake/core/errors'

const MAX_OUTPUT_STEP = 128 * 1024

/** Runs on the thread pool, beside whatever the caller does next. */
export function compress(bytes: Uint8Array): Promise<Buffer> {
  return promisify(brotliCompress)(bytes, optionsFor(bytes, 3))
}

/** In half the time of `compress`, and about 6% larger. */
export function compressQuickly(bytes: Uint8Array): Buffer {
  return brotliCompressSync(bytes, optionsFor(bytes, 1))
}

/** SQLite does not notice garbage inside a value. Brotli does. */
export class GarbledValue extends Error {}

export function decompress({ brotli, size }: { brotli: Uint8Array; size: number }): Buffer {
  try {
    return brotliDecompressSync(brotli, { chunkSize: size + 64 })
  } catch (cause) {
    const isGarbled = /^(ERR__ERROR_FORMAT_|Z_BUF_ERROR)/.test(codeOf(cause) ?? '')
    throw isGarbled ? new GarbledValue('A stored value cannot be decompressed.', { cause }) : cause
  }
}

function optionsFor({ length }: Uint8Array, quality: number): BrotliOptions {
  return {
    // On the thread pool, the work waits for the event loop each time that the output buffer fills.
    chunkSize: Math.min(MAX_OUTPUT_STEP, length + 64),
    params: { [constants.BROTLI_PARAM_QUALITY]: quality, [constants.BROTLI_PARAM_SIZE_HINT]: length },
  }
}
