import { basename, dirname } from 'node:path'
import { codeOf } from '@handshake/core/errors'
import { type Logger, multistream, pino } from 'pino'
import { createStream } from 'rotating-file-stream'

/** A log of at most four files of 2 MB. */
export function openLog(path: string, alsoToStderr: boolean): { log: Logger; close(): Promise<void> } {
  const file = createStream(basename(path), { path: dirname(path), size: '2M', rotate: 3, mode: 0o600 })
  // With a full disk there is nowhere left to say so, and saving must go on as soon as there is room.
  file.on('error', (error) => process.stderr.write(`Cannot write the log: ${error.message}\n`))
  const log = pino(
    {
      base: { pid: process.pid },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: describeError },
    },
    multistream(alsoToStderr ? [file, process.stderr] : [file]),
  )
  return { log, close: () => new Promise((resolve) => file.end(() => resolve())) }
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
    at: frames?.slice(0, 6).map((frame) => frame.trim()),
  }
}
