import type { Batch } from '../../system/agents/agent.ts'

export type OwnLines = Buffer<ArrayBuffer>

/** Batches that are parsed in one go and stored in one transaction. Only the first may be a restart. */
export interface Run {
  batches: Omit<Batch, 'lines'>[]
  /** Those of each batch, in memory that nothing else uses. */
  lines: OwnLines[]
  /** The source has nothing after them. */
  isLast: boolean
}

/** Gathers batches until they hold `enough` bytes. What was pulled before a failure is given before it is thrown. */
export async function* runsOf(
  pulled: AsyncIterable<Batch> | Iterable<Batch>,
  enough: () => number,
): AsyncGenerator<Run> {
  const batches: Run['batches'] = []
  const lines: OwnLines[] = []
  const take = (isLast: boolean): Run => ({ batches: batches.splice(0), lines: lines.splice(0), isLast })

  try {
    for await (const { lines: pulledLines, ...batch } of pulled) {
      if (batch.restart && batches.length > 0) yield take(false)
      batches.push(batch)
      lines.push(ownLines(pulledLines, batch.movable))
      if (lengthOf(lines) >= enough()) yield take(batch.last ?? false)
    }
  } catch (error) {
    if (batches.length > 0) yield take(false)
    throw error
  }
  if (batches.length > 0) yield take(true)
}

/** A view would take the whole of its buffer along, and a small one shares Node's pool. */
function ownLines(lines: Buffer, movable = false): OwnLines {
  const { buffer, length } = lines
  const isOwn = movable && buffer instanceof ArrayBuffer && lines.byteOffset === 0 && length > Buffer.poolSize
  return Buffer.from(isOwn ? buffer : new Uint8Array(lines).buffer, 0, length)
}

export function lengthOf(lines: readonly Buffer[]): number {
  return lines.reduce((sum, { length }) => sum + length, 0)
}
