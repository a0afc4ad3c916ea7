import { promisify } from 'node:util'
import {
  type BrotliOptions,
  brotliCompress,
  brotliCompressSync,
  brotliDecompressSync,
  constants,
  crc32,
} from 'node:zlib'
import { codeOf } from '@handshake/core/errors'
import { hashOf } from '../../model/hash.ts'
import { withLineNumbers, withoutLineNumbers } from './listings.ts'

const MAX_OUTPUT_STEP = 128 * 1024
/** Brotli tells text from ids and encoded data only in an input that it takes to be this long. */
const LARGE_INPUT = 1024 * 1024
/** No Brotli stream starts with these bytes (RFC 7932, 9.1), so values from before the checksum can be told apart. */
const SEALED = 0x11
const SEALED_WITHOUT_NUMBERS = 0x91
const SEAL_BYTES = 5

export interface Compressed {
  /** A `SEALED` byte, the stream's CRC-32, and a Brotli stream. Earlier versions stored the stream alone. */
  brotli: Uint8Array
  size: number
}

/** Runs on the thread pool, beside whatever the caller does next. */
export async function compress(bytes: Uint8Array): Promise<Buffer> {
  return sealed(await promisify(brotliCompress)(bytes, optionsFor(bytes, 3)))
}

/** In half the time of `compress`, and about 6% larger. Quality 0 takes seconds over a long, repetitive log. */
export function compressQuickly(bytes: Uint8Array): Buffer {
  return sealed(brotliCompressSync(bytes, optionsFor(bytes, 1)))
}

/** For what takes the place of the only copy, so it is read back first. Over ten times as slow as `compressQuickly`. */
export function compressTightly(bytes: Buffer): Buffer {
  const stripped = withoutLineNumbers(bytes)
  const stream = brotliCompressSync(stripped ?? bytes, optionsFor(bytes, 6, Math.max(bytes.length, LARGE_INPUT)))
  const brotli = sealed(stream, stripped ? SEALED_WITHOUT_NUMBERS : SEALED)
  if (!decompress({ brotli, size: bytes.length }).equals(bytes)) throw new Error('A value did not survive compression.')
  return brotli
}

/** For a few kilobytes, which take less time than the way to the thread pool. */
export function compressPiece(bytes: Uint8Array): Buffer {
  return sealed(brotliCompressSync(bytes, optionsFor(bytes, 2)))
}

/** SQLite does not notice garbage inside a value, and Brotli only sometimes. */
export class GarbledValue extends Error {}

export function decompress({ brotli, size }: Compressed): Buffer {
  try {
    const stored = brotliDecompressSync(unsealed(brotli), { chunkSize: size + 64 })
    const content = brotli[0] === SEALED_WITHOUT_NUMBERS ? withLineNumbers(stored, size) : stored
    if (content.length !== size) throw new GarbledValue('A stored value has another length than it had.')
    return content
  } catch (cause) {
    const isGarbled = /^(ERR__ERROR_FORMAT_|Z_BUF_ERROR)/.test(codeOf(cause) ?? '')
    throw isGarbled ? new GarbledValue('A stored value cannot be decompressed.', { cause }) : cause
  }
}

/** Content that was stored under its hash. */
export function verified<Content extends Uint8Array | string>(content: Content, hash: string): Content {
  if (hashOf(content) !== hash) throw new GarbledValue('A stored value does not match its hash.')
  return content
}

function sealed(stream: Buffer, kind = SEALED): Buffer {
  return Buffer.concat([sealOf(stream, kind), stream])
}

function unsealed(value: Uint8Array): Uint8Array {
  const kind = value[0]
  if (kind !== SEALED && kind !== SEALED_WITHOUT_NUMBERS) return value
  const stream = value.subarray(SEAL_BYTES)
  if (sealOf(stream, kind).equals(value.subarray(0, SEAL_BYTES))) return stream
  throw new GarbledValue('A stored value does not match its checksum.')
}

/** The checksum starts from the kind, so that damage cannot turn one kind into the other. */
function sealOf(stream: Uint8Array, kind: number): Buffer {
  const seal = Buffer.alloc(SEAL_BYTES, kind)
  seal.writeUInt32BE(crc32(stream, kind - SEALED), 1)
  return seal
}

function optionsFor({ length }: Uint8Array, quality: number, sizeHint = length): BrotliOptions {
  return {
    // On the thread pool, the work waits for the event loop each time that the output buffer fills.
    chunkSize: Math.min(MAX_OUTPUT_STEP, length + 64),
    params: { [constants.BROTLI_PARAM_QUALITY]: quality, [constants.BROTLI_PARAM_SIZE_HINT]: sizeHint },
  }
}
