import { Worker } from 'node:worker_threads'
import { build } from '@handshake/core/build'
import { type BatchParser, type ParsedBatch, parseBatch } from './parse-batch.ts'

/** The thread ends, and gives its memory back, after this long without work. */
const LINGER = 2000
const YOUNG_HEAP_MB = 12

export interface ParseRequest {
  agent: string
  readerState: string | null
  lines: ArrayBuffer
}

/**
 * Parses on a second thread, which leaves the first to SQLite and to requests. If the thread fails, for whatever reason,
 * its work and all later work is done here, where an error belongs to one source.
 */
export function parseThread(bundle: string, onFailure: (error: unknown) => void): BatchParser {
  /** The thread answers in the order in which it is asked. */
  const unanswered: ((parsed?: ParsedBatch) => void)[] = []
  let worker: Worker | undefined
  let lingering: NodeJS.Timeout | undefined
  let failed = false

  function start(): Worker {
    const options = { workerData: build.builtAt, resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB } }
    return new Worker(bundle, options).on('message', answer).on('error', fail)
  }

  function answer(parsed: ParsedBatch): void {
    unanswered.shift()?.(parsed)
    if (unanswered.length === 0) lingering = setTimeout(end, LINGER).unref()
  }

  function end(): void {
    void worker?.terminate()
    worker = undefined
  }

  function fail(error: unknown): void {
    failed = true
    onFailure(error)
    for (const resolve of unanswered.splice(0)) resolve()
  }

  function ask(request: ParseRequest): Promise<ParsedBatch | undefined> {
    clearTimeout(lingering)
    worker ??= start()
    worker.postMessage(request, [request.lines])
    return new Promise((resolve) => unanswered.push(resolve))
  }

  return async (agent, readerState, lines) => {
    const answered = failed
      ? undefined
      : await ask({ agent: agent.name, readerState, lines: new Uint8Array(lines).buffer })
    return answered ?? parseBatch(agent, readerState, lines)
  }
}
