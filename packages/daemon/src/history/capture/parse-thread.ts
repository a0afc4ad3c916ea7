import type { Thread } from '../../system/threads/thread.ts'
import { type BatchParser, type ParsedBatch, parseBatch } from './parse-batch.ts'

export interface ParseRequest {
  agent: string
  readerState: string | null
  lines: ArrayBuffer
}

/**
 * Parses on a second thread, which leaves the first to SQLite and to requests. If the thread fails, for whatever reason,
 * its work and all later work is done here, where an error belongs to one source.
 */
export function parseOn(
  thread: Thread,
  onFailure: (error: unknown) => void,
): (...batch: Parameters<BatchParser>) => Promise<ParsedBatch> {
  let failed = false
  return async (agent, readerState, lines) => {
    // Copied first, since a view would take the whole of its buffer along.
    const request: ParseRequest = { agent: agent.name, readerState, lines: new Uint8Array(lines).buffer }
    try {
      if (!failed) return await thread.call<ParsedBatch>(request, { transfer: [request.lines] })
    } catch (error) {
      if (!failed) onFailure(error)
      failed = true
    }
    return parseBatch(agent, readerState, lines)
  }
}
