import { pipeline, Readable, type Transform } from 'node:stream'
import { constants, createBrotliCompress, createBrotliDecompress } from 'node:zlib'
import { STEP } from '../transfer/pieces.ts'
import { isX25519, x25519Party } from './x25519.ts'

/** The next takes a quarter longer, for files that are 1% smaller. */
const QUALITY = 2
/** A megabyte. The compressor and the decompressor each keep it, or twice as much, in memory. */
const WINDOW_BITS = 20

type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>

// age is typed with the DOM's streams, whose types lack `from`. Node has had it since 20.6.
declare const ReadableStream: { from(bytes: Bytes): ReadableStream<Uint8Array> }

/** Compresses and then encrypts with age, or the reverse, a little at a time. */
export interface Cipher {
  encrypt(plain: Bytes): AsyncIterable<Uint8Array>
  decrypt(encrypted: Bytes): AsyncIterable<Buffer>
}

export async function generateKey(): Promise<string> {
  return (await import('age-encryption')).generateX25519Identity()
}

/** Rejects unless `key` is an age identity. */
export async function cipherFor(key: string): Promise<Cipher> {
  const { Decrypter, Encrypter, identityToRecipient } = await import('age-encryption')
  const [encrypter, decrypter] = [new Encrypter(), new Decrypter()]
  // This checks the key.
  new Decrypter().addIdentity(key)
  const native = isX25519(key) ? x25519Party(key) : undefined
  encrypter.addRecipient(native ?? (await identityToRecipient(key)))
  decrypter.addIdentity(native ?? key)
  return {
    async *encrypt(plain) {
      const params = { [constants.BROTLI_PARAM_QUALITY]: QUALITY, [constants.BROTLI_PARAM_LGWIN]: WINDOW_BITS }
      const brotli = createBrotliCompress({ chunkSize: STEP / 4, params })
      yield* await encrypter.encrypt(ReadableStream.from(through(brotli, plain)))
    },
    async *decrypt(encrypted) {
      const brotli = createBrotliDecompress({ chunkSize: STEP })
      yield* through(brotli, await decrypter.decrypt(ReadableStream.from(encrypted)))
    },
  }
}

/** An error of either side reaches whoever reads the result. */
function through(transform: Transform, bytes: Bytes): AsyncIterable<Buffer> {
  return pipeline(Readable.from(bytes, { objectMode: false }), transform, () => {})
}
