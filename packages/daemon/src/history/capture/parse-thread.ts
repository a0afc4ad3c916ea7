import { packageFile } from '@handshake/core/build'
import { createThread, type Thread } from '../../system/threads/thread.ts'
import { type FlatBatch, unflatten } from './flat-changes.ts'
import { type ParsedBatch, ParserLost, parseRun, type RunParser } from './parse-batch.ts'

/** Takes 80 MB off an import's peak. A line that needs more is parsed on the request thread. */
const OLD_HEAP_MB = 1024

export function createParseThread(): Thread {
  return createThread(packageFile('dist', 'parse.cjs'), OLD_HEAP_MB)
}

export interface ParseRequest {
  agent: string
  readerState: string | null
  batches: readonly Uint8Array<ArrayBuffer>[]
}

/**
 * Parses on a second thread, which leaves the first to SQLite and to requests. If the thread fails, for whatever reason,
 * all later work is done here, where an error belongs to one source.
 */
export function parseOn(
  thread: Thread,
  onFailure: (error: unknown) => void,
): (...run: Parameters<RunParser>) => Promise<ParsedBatch[]> {
  let failed = false
  return async (agent, readerState, batches) => {
    if (failed) return parseRun(agent, readerState, batches)
    const request: ParseRequest = { agent: agent.name, readerState, batches }
    try {
      const flat = await thread.call<FlatBatch[]>(request, { transfer: batches.map(({ buffer }) => buffer) })
      // Emptied for the reason that `saveRun` gives.
      return flat.splice(0).map(unflatten)
    } catch (error) {
      if (!failed) onFailure(error)
      failed = true
      throw new ParserLost()
    }
  }
}
