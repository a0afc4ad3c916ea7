import type { Agent } from '../agents/agent.ts'
import { compressQuickly } from '../store/compression.ts'
import { type PreparedChange, prepare } from './prepare.ts'
import { fromJson, readLines, toJson } from './read-lines.ts'

/** Some raw lines, ready to be stored. */
export interface Digest {
  changes: PreparedChange[]
  /** The reader's state after them, as JSON. */
  readerState: string | null
  brotli: Uint8Array
}

export type Digester = (agent: Agent, readerState: string | null, lines: Buffer) => Digest | Promise<Digest>

/** The half of a save that needs no database, and so can run on another thread. */
export function digest(agent: Agent, readerState: string | null, lines: Buffer): Digest {
  const reader = agent.reader(fromJson(readerState))
  const changes = prepare(readLines(reader, lines))
  return { changes, readerState: toJson(reader.state()), brotli: compressQuickly(lines) }
}
