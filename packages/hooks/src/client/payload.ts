import type { Readable } from 'node:stream'

const WAIT_MS = 400
const MAX_BYTES = 8 * 1024 * 1024

/** What the agent sent, without waiting long for it to close the pipe. Empty when it sent too much. */
export function readPayload(input: Readable): Promise<Buffer> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = []
    let size = 0
    const finish = (): void => resolve(Buffer.concat(size > MAX_BYTES ? [] : chunks))

    // Reading goes on past the limit, or the agent's write would fail.
    input.on('data', (chunk: Buffer) => {
      size += chunk.length
      if (size <= MAX_BYTES) chunks.push(chunk)
    })
    input.on('end', finish).on('error', finish)
    // On a stalled machine the timer is due before the first read, which setImmediate lets happen.
    setTimeout(() => setImmediate(finish), WAIT_MS)
  })
}
