import { codeOf } from '@handshake/core/errors'

/** `handshake list | head` closes the pipe early, which is no failure. */
const leave = (error: Error): never => process.exit(codeOf(error) === 'EPIPE' ? 0 : 1)

/** Node takes milliseconds to open `process.stdout`, so nothing asks for it before the request to the daemon has gone. */
export function stdout(): NodeJS.WriteStream {
  return process.stdout.off('error', leave).on('error', leave)
}
