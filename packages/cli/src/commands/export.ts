import { extname } from 'node:path'
import { expandPath } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import type { Api } from '@handshake/daemon/api/operations/index'
import { Option } from 'commander'
import { OPTIONAL_SESSION_HELP } from '../arguments.ts'
import type { Register } from '../cli.ts'
import { passingFile, printFile, STANDARD_STREAM } from '../standard-streams.ts'
import { cleanLine } from '../terminal/clean.ts'
import { withProgress } from '../terminal/progress.ts'
import { count } from '../terminal/words.ts'

type Written = Api['export-session']['output']
type Readable = NonNullable<Api['export-session']['input']['format']>

const EXTENSIONS: Record<string, Readable> = {
  '.md': 'md',
  '.markdown': 'md',
  '.txt': 'md',
  '.html': 'html',
  '.htm': 'html',
  '.json': 'json',
}

interface Options {
  output: string
  format?: Readable | 'bundle'
  redact: boolean
  json?: boolean
}

export const exportSession: Register = (program, { connect, cwd, env, terminal }) => {
  program
    .command('export')
    .description('write a session and its uncommitted work to one file')
    .argument('[session...]', OPTIONAL_SESSION_HELP)
    .requiredOption('-o, --output <file>', 'the file to write, or - for stdout')
    .addOption(
      new Option(
        '--format <format>',
        "a readable copy, or a bundle to import (default: by the file's extension, else bundle)",
      ).choices(['md', 'html', 'json', 'bundle']),
    )
    .option('--no-redact', 'leave secrets and secret files in')
    .option('--json', 'print JSON')
    .action(async (words: string[], { output, format: chosen, redact, json }: Options) => {
      const format = chosen === 'bundle' ? undefined : (chosen ?? EXTENSIONS[extname(output).toLowerCase()])
      const piped = output === STANDARD_STREAM
      if (piped) checkStdout(format, json)
      const client = await connect()
      const file = piped ? passingFile() : expandPath(output, env)
      const request = { session: words.join(' ') || undefined, cwd, file, format, redact }
      const written = await withProgress(client, 'export', client.post('export-session', request))
      if (json) terminal.json(written)
      else if (piped) {
        await printFile(file)
        // What a bundle holds and lacks cannot be seen by reading it.
        if (!format) for (const line of describe({ ...written, file: 'stdout' }, redact)) terminal.note(cleanLine(line))
      } else for (const line of describe(written, redact)) terminal.print(cleanLine(line))
    })
}

function checkStdout(format: Readable | undefined, json: boolean | undefined): void {
  if (json)
    throw new HandshakeError(
      'INVALID_REQUEST',
      '`-o -` and --json both want stdout.',
      'For the session as JSON, pass `--format json`.',
    )
  if (!format && process.stdout.isTTY)
    throw new HandshakeError(
      'INVALID_REQUEST',
      'A bundle is binary, and stdout is a terminal.',
      'Pass `--format md` to read the session, or redirect the output.',
    )
}

function* describe({ sessionId, file, bytes, contents }: Written, redact: boolean): Generator<string> {
  const wrote = `Wrote ${sessionId} to ${file} (${count(Math.ceil(bytes / 1000), 'kB', 'kB')})`
  if (!redact) yield 'Nothing is redacted or left out, so treat this file as a secret.'
  if (!contents) return yield `${wrote}. It is for reading, and cannot be imported.`

  const { messages, checkpoints, files, leftOut, redacted, bundleBytes, warnings } = contents
  const work = files === null ? 'no snapshot' : count(files, 'uncommitted file')
  yield `${wrote}: ${count(messages, 'message')}, ${count(checkpoints, 'checkpoint')}, ${work}.`
  if (Object.keys(redacted).length > 0) yield `Redacted in the conversation: ${Object.keys(redacted).join(', ')}.`
  for (const path of leftOut) yield `Left out as secret: ${path}`
  if (redact && (files ?? 0) > leftOut.length) yield 'Uncommitted files that are included are not redacted.'
  if (bundleBytes > 0)
    yield 'It holds the commits that no remote has. Commits travel as they are, with any secrets in them.'
  yield* warnings
}
