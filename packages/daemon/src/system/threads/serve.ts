import { type MessagePort, parentPort, workerData } from 'node:worker_threads'
import { build } from '@handshake/core/build'
import { type ErrorCode, HandshakeError } from '@handshake/core/errors'

/** An error loses its class and its own fields between threads, so one from the catalogue travels as its arguments. */
export type Outcome<Result> = { result: Result } | { failure?: [ErrorCode, string, string]; error?: unknown }

/** The worker's side of a `Thread`. `work` may post `{ news }` on the port before it ends. */
export function serve<Request>(work: (request: Request, port: MessagePort) => unknown): void {
  async function outcomeOf(request: Request, port: MessagePort): Promise<Outcome<unknown>> {
    try {
      // An upgrade replaces the bundle under a running daemon.
      if (workerData !== build.builtAt) throw upgraded()
      return { result: await work(request, port) }
    } catch (error) {
      return error instanceof HandshakeError ? { failure: [error.code, error.message, error.remedy] } : { error }
    }
  }
  parentPort?.on('message', async ({ request, port }: { request: Request; port: MessagePort }) => {
    port.postMessage(await outcomeOf(request, port))
  })
}

function upgraded(): HandshakeError {
  return new HandshakeError(
    'DAEMON_UNAVAILABLE',
    'Handshake has been replaced by another build since the daemon started.',
    'Run `handshake daemon stop`, and then the command again.',
  )
}
