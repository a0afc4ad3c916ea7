import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Agent } from '../../system/agents/agent.ts'
import { NEWLINE } from '../../system/agents/records.ts'
import { forEachChange, fromJson, toJson } from '../../system/readers/read-lines.ts'
import { type SplitImage, splitImages } from '../../system/store/chunk-images.ts'
import { compressQuickly } from '../../system/store/compression.ts'
import { type PreparedChange, preparingInto } from './prepare.ts'
import type { OwnLines } from './runs.ts'

const STEP_BYTES = 64 * 1024

/** Some raw lines, ready to be stored. */
export interface ParsedBatch {
  changes: PreparedChange[]
  /** The reader's state after them, as JSON. */
  readerState: string | null
  /** Their images, which `size` and `brotli` leave out. */
  images: SplitImage[]
  size: number
  brotli: Uint8Array
}

export type RunParser = (...run: Parameters<typeof parseRun>) => ParsedBatch[] | Promise<ParsedBatch[]>

/** A parser has lost the lines that it was given, and will do better if they are pulled again. */
export class ParserLost extends Error {}

/** The half of a save that needs no database, and so can run on another thread. */
export function parseRun(agent: Agent, readerState: string | null, batches: readonly OwnLines[]): ParsedBatch[] {
  const steps = inSteps(agent, readerState, batches)
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value
}

/** The same on the request thread, which answers in between. A whole batch and its commit would hold it for 100 ms. */
export async function parseInTurns(...run: Parameters<typeof parseRun>): Promise<ParsedBatch[]> {
  const steps = inSteps(...run)
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value
    await nextTurn()
  }
}

function* inSteps(agent: Agent, before: string | null, batches: readonly Buffer[]): Generator<void, ParsedBatch[]> {
  const parsed: ParsedBatch[] = []
  let readerState = before
  for (const lines of batches) {
    const reader = agent.reader(fromJson(readerState))
    const changes: PreparedChange[] = []
    const take = preparingInto(changes)
    for (let start = 0; start < lines.length; ) {
      if (start > 0) yield
      const end = lines.indexOf(NEWLINE, start + STEP_BYTES) + 1 || lines.length
      forEachChange(reader, lines.subarray(start, end), take)
      start = end
    }
    const { images, rest } = splitImages(lines)
    readerState = toJson(reader.state())
    parsed.push({ changes, readerState, images, size: rest.length, brotli: compressQuickly(rest) })
  }
  return parsed
}
