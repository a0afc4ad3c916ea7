import { basename, dirname } from 'node:path'
import { codeOf } from '@handshake/core/errors'
import { type Logger, multistream, pino } from 'pino'
import { createStream, type RotatingFileStream } from 'rotating-file-stream'

/** A log of at most four files of 2 MB. */
export function openLog(path: string, alsoToStderr: boolean): { log: Logger; close(): Promise<void> } {
  let file = openFile(path)
  const destination = {
    write(line: string): void {
      // A stream ends at its first error, but a disk is not full for ever.
      if (file.destroyed) file = openFile(path)
      file.write(line)
    },
  }
  const log = pino(
    {
      base: { pid: process.pid },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: describeError },
    },
    multistream(alsoToStderr ? [destination, process.stderr] : [destination]),
  )
  return { log, close: () => new Promise((resolve) => file.end(() => resolve())) }
}

function openFile(path: string): RotatingFileStream {
  const file = createStream(basename(path), { path: dirname(path), size: '2M', rotate: 3, mode: 0o600 })
  // With a full disk there is nowhere left to say so, and saving must go on as soon as there is room.
  return file.on('error', (error) => process.stderr.write(`Cannot write the log: ${error.message}\n`))
}

/** The log never holds conversation text. Messages may quote their input, so only the system's and SQLite's are kept. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { type: typeof error }
  const code = codeOf(error)
  const fromSystem = 'syscall' in error || code?.startsWith('SQLITE_')
  const frames = error.stack?.slice(error.stack.indexOf(error.message) + error.message.length).match(/^ +at .*/gm)
  return {
    type: error.name,
    code,
    message: fromSystem ? error.message : undefined,
    cause: error.cause === undefined ? undefined : describeError(error.cause),
    at: frames?.slice(0, 6).map((frame) => frame.trim()),
  }
}
