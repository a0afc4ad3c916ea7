import type { Agent } from '../../system/agents/agent.ts'
import { forEachChange, fromJson, toJson } from '../../system/readers/read-lines.ts'
import { type Span, splitImages } from '../../system/store/chunk-images.ts'
import { compressQuickly } from '../../system/store/compression.ts'
import { type PreparedChange, preparingInto } from './prepare.ts'

/** Some raw lines, ready to be stored. */
export interface ParsedBatch {
  changes: PreparedChange[]
  /** The reader's state after them, as JSON. */
  readerState: string | null
  /** Where their images lie, which `size` and `brotli` leave out. */
  images: Span[]
  size: number
  brotli: Uint8Array
}

export type BatchParser = (...batch: Parameters<typeof parseBatch>) => ParsedBatch | Promise<ParsedBatch>

/** The half of a save that needs no database, and so can run on another thread. */
export function parseBatch(agent: Agent, readerState: string | null, lines: Buffer): ParsedBatch {
  const reader = agent.reader(fromJson(readerState))
  const changes: PreparedChange[] = []
  forEachChange(reader, lines, preparingInto(changes))
  const { spans: images, rest } = splitImages(lines)
  return { changes, readerState: toJson(reader.state()), images, size: rest.length, brotli: compressQuickly(rest) }
}
