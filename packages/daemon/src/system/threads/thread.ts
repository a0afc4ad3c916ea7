import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads'
import { build } from '@handshake/core/build'
import { HandshakeError } from '@handshake/core/errors'
import type { Outcome } from './serve.ts'

/** The worker ends, and gives its memory back, after this long without work. */
const LINGER = 2000
const WARM_FOR = 60_000
/** Room for the garbage of a whole batch of records. */
const YOUNG_HEAP_MB = 24
/** From a limit of 2 GB on, V8 lets a busy heap grow to four times what is in use. Below that, to twice at most. */
const OLD_HEAP_MB = 2000

interface CallOptions<News> {
  /** Is given whatever the work tells before it ends, and the port on which to answer. */
  listen?(news: News, port: MessagePort): void
  /** The request's buffers and ports that move to the worker rather than be copied. */
  transfer?: (ArrayBuffer | MessagePort)[]
}

/** A worker thread that exists only while there is work for it. Its bundle calls `serve`. */
export interface Thread {
  call<Result, News = never>(request: unknown, options?: CallOptions<News>): Promise<Result>
  /** Starts the worker ahead of a call that is likely within a minute. */
  warmUp(): void
  isBusy(): boolean
  /** Ends the worker now. The calls under way fail. */
  end(): Promise<unknown>
}

export function createThread(bundle: string, oldHeapMb = OLD_HEAP_MB): Thread {
  // Not a Set, whose discarded tables would keep every result until a full collection: 50 MB in an import.
  let calls: ((error: unknown) => void)[] = []
  let worker: Worker | undefined
  let lingering: NodeJS.Timeout | undefined

  function start(): Worker {
    const resourceLimits = { maxYoungGenerationSizeMb: YOUNG_HEAP_MB, maxOldGenerationSizeMb: oldHeapMb }
    const started = new Worker(bundle, { workerData: build.builtAt, resourceLimits })
    const died = (error: Error): unknown => started === worker && end(error)
    return started.on('error', died).on('exit', (code) => died(new Error(`A thread exited with code ${code}.`)))
  }

  /** Lets the worker end by itself, since a program that it started may still be running. */
  function retire(): void {
    worker?.postMessage(null)
    worker = undefined
  }

  async function end(reason: unknown = stopping()): Promise<unknown> {
    const ending = worker
    worker = undefined
    // Only once it has stopped, since it may be writing until then.
    const failing = [...calls]
    await ending?.terminate()
    return failing.map((fail) => fail(reason))
  }

  async function call<Result, News>(
    request: unknown,
    { listen, transfer = [] }: CallOptions<News> = {},
  ): Promise<Result> {
    const { port1: port, port2 } = new MessageChannel()
    let fail: (error: unknown) => void = () => {}
    clearTimeout(lingering)
    try {
      return await new Promise((resolve, reject) => {
        fail = reject
        calls.push(fail)
        port.on('message', (message: Outcome<Result> | { news: News }) => {
          if ('news' in message) listen?.(message.news, port)
          else if ('result' in message) resolve(message.result)
          else if ('failure' in message) reject(new HandshakeError(...message.failure))
          else reject(Object.assign(message.error, { code: message.code }))
        })
        worker ??= start()
        worker.postMessage({ request, port: port2 }, [port2, ...transfer])
      })
    } finally {
      port.removeAllListeners('message').close()
      calls = calls.filter((each) => each !== fail)
      if (calls.length === 0) lingering = setTimeout(retire, LINGER).unref()
    }
  }

  function warmUp(): void {
    if (calls.length > 0) return
    worker ??= start()
    clearTimeout(lingering)
    lingering = setTimeout(retire, WARM_FOR).unref()
  }

  return { call, warmUp, isBusy: () => calls.length > 0, end: () => end() }
}

export function stopping(): HandshakeError {
  return new HandshakeError('DAEMON_UNAVAILABLE', 'The daemon is stopping.', 'Run the command again.')
}
