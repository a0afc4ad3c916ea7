import { isNativeError } from 'node:util/types'
import { type MessagePort, parentPort, workerData } from 'node:worker_threads'
import { build } from '@handshake/core/build'
import { codeOf, type ErrorCode, HandshakeError, messageOf } from '@handshake/core/errors'

/** An error loses its class and its own fields between threads, so one from the catalogue travels as its arguments. */
export type Outcome<Result> =
  { result: Result } | { failure: [ErrorCode, string, string] } | { error: Error; code?: string }

/** The worker's side of a `Thread`. `work` may post `{ news }` on the port before it ends. */
export function serve<Request>(work: (request: Request, port: MessagePort) => unknown): void {
  async function outcomeOf(request: Request, port: MessagePort): Promise<Outcome<unknown>> {
    try {
      // An upgrade replaces the bundle under a running daemon.
      if (workerData !== build.builtAt) throw upgraded()
      return { result: await work(request, port) }
    } catch (error) {
      if (error instanceof HandshakeError) return { failure: [error.code, error.message, error.remedy] }
      // SQLite's errors only look like errors, and would arrive without their message.
      return { error: isNativeError(error) ? error : new Error(messageOf(error)), code: codeOf(error) }
    }
  }
  parentPort?.on('message', async (call: { request: Request; port: MessagePort } | null) => {
    if (call) call.port.postMessage(await outcomeOf(call.request, call.port))
    else parentPort?.close()
  })
}

function upgraded(): HandshakeError {
  return new HandshakeError(
    'DAEMON_UNAVAILABLE',
    'Handshake has been replaced by another build since the daemon started.',
    'Run `handshake daemon stop`, and then the command again.',
  )
}
