import { Readable, type Transform } from 'node:stream'
import { constants, createBrotliCompress, createBrotliDecompress } from 'node:zlib'

const QUALITY = 4

type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>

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
  encrypter.addRecipient(await identityToRecipient(key))
  decrypter.addIdentity(key)
  return {
    async *encrypt(plain) {
      const brotli = createBrotliCompress({ params: { [constants.BROTLI_PARAM_QUALITY]: QUALITY } })
      yield* await encrypter.encrypt(webStream(through(brotli, plain)))
    },
    async *decrypt(encrypted) {
      yield* through(createBrotliDecompress(), await decrypter.decrypt(webStream(encrypted)))
    },
  }
}

async function* through(transform: Transform, bytes: Bytes): AsyncIterable<Buffer> {
  const source = Readable.from(bytes, { objectMode: false }).on('error', (error) => transform.destroy(error))
  try {
    yield* source.pipe(transform)
  } finally {
    source.destroy()
  }
}

function webStream(bytes: Bytes): ReadableStream<Uint8Array> {
  const chunks = (async function* () {
    yield* bytes
  })()
  return new ReadableStream({
    async pull(controller) {
      const next = await chunks.next()
      if (next.done) controller.close()
      else controller.enqueue(next.value)
    },
    cancel: async () => void (await chunks.return()),
  })
}
