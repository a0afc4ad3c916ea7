import type { Agent } from '../../system/agents/agent.ts'
import { forEachChange, fromJson, toJson } from '../../system/readers/read-lines.ts'
import { type SplitImage, splitImages } from '../../system/store/chunk-images.ts'
import { compressQuickly } from '../../system/store/compression.ts'
import { type PreparedChange, preparingInto } from './prepare.ts'
import type { OwnLines } from './runs.ts'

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
  const parsed: ParsedBatch[] = []
  for (const lines of batches) parsed.push(parseBatch(agent, (parsed.at(-1) ?? { readerState }).readerState, lines))
  return parsed
}

function parseBatch(agent: Agent, readerState: string | null, lines: Buffer): ParsedBatch {
  const reader = agent.reader(fromJson(readerState))
  const changes: PreparedChange[] = []
  forEachChange(reader, lines, preparingInto(changes))
  const { images, rest } = splitImages(lines)
  return { changes, readerState: toJson(reader.state()), images, size: rest.length, brotli: compressQuickly(rest) }
}
