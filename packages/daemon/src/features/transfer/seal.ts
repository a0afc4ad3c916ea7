import { createHash } from 'node:crypto'
import { FORMAT, VERSION } from '../../model/export/format.ts'
import { STEP } from './pieces.ts'

const lineOf = (record: unknown): Buffer => Buffer.from(`${JSON.stringify(record)}\n`)

/**
 * Puts records between a header and a checksum, one JSON line each, and gives the bytes in pieces of about a `STEP`. The
 * records come in runs, since waiting for each would cost about as much as writing it.
 */
export async function* sealed(runs: AsyncIterable<Iterable<unknown>> | Iterable<unknown>[]): AsyncGenerator<Buffer> {
  const checksum = createHash('sha256')
  const lines = [lineOf({ format: FORMAT, version: VERSION })]
  let size = 0

  function piece(): Buffer {
    const bytes = Buffer.concat(lines.splice(0))
    checksum.update(bytes)
    size = 0
    return bytes
  }

  for await (const run of runs) {
    for (const record of run) {
      const line = lineOf(record)
      lines.push(line)
      size += line.length
      if (size >= STEP) yield piece()
    }
  }
  yield Buffer.concat([piece(), lineOf({ type: 'end', sha256: checksum.digest('hex') })])
}
