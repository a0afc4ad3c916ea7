import { packageFile } from '@handshake/core/build'
import { codeOf, HandshakeError, messageOf } from '@handshake/core/errors'
import { writeAtomically } from '@handshake/core/files'
import type { Home } from '@handshake/core/home'
import { explained } from '../system/store/faults.ts'

/** Says why the daemon cannot run, here and to the command that started it, and exits. */
export function failToStart(home: Home, error: unknown): never {
  try {
    const { code, message, remedy } = startFailure(home, explained(error, home.database))
    process.stderr.write(`error: ${message}\n${remedy}\n`)
    writeAtomically(home.startupError, JSON.stringify({ code, message, remedy }))
  } finally {
    // Even where the report cannot be written.
    process.exit(1)
  }
}

function startFailure(home: Home, error: unknown): HandshakeError {
  if (error instanceof HandshakeError) return error
  if (codeOf(error) === 'ERR_DLOPEN_FAILED') {
    return new HandshakeError(
      'DAEMON_UNAVAILABLE',
      `Node ${process.version} cannot load SQLite, which was probably compiled for another Node.`,
      `Install Handshake again, or run \`npm rebuild better-sqlite3\` in ${packageFile()}. What was saved is safe.`,
    )
  }
  const problem = `The daemon could not start: ${messageOf(error)}`
  return new HandshakeError('DAEMON_UNAVAILABLE', problem, `Mend that, or see ${home.log}.`)
}
