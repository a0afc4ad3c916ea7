import { expandPath } from '@handshake/core/environment'
import type { Api } from '@handshake/daemon/api/operations/index'
import { Option } from 'commander'
import { OPTIONAL_SESSION_HELP } from '../arguments.ts'
import type { Register } from '../cli.ts'
import { cleanLine } from '../terminal/clean.ts'
import { withProgress } from '../terminal/progress.ts'
import { count } from '../terminal/words.ts'

type Written = Api['export-session']['output']

interface Options {
  output: string
  format?: Api['export-session']['input']['format']
  redact: boolean
  json?: boolean
}

export const exportSession: Register = (program, { connect, cwd, env, terminal }) => {
  program
    .command('export')
    .description('write a session and its uncommitted work to one file')
    .argument('[session...]', OPTIONAL_SESSION_HELP)
    .requiredOption('-o, --output <file>', 'the file to write')
    .addOption(new Option('--format <format>', 'write a readable copy instead').choices(['md', 'html', 'json']))
    .option('--no-redact', 'leave secrets and secret files in')
    .option('--json', 'print JSON')
    .action(async (words: string[], { output, format, redact, json }: Options) => {
      const request = { session: words.join(' ') || undefined, cwd, file: expandPath(output, env), format, redact }
      const client = await connect()
      const written = await withProgress(client, 'export', client.post('export-session', request))
      if (json) terminal.json(written)
      else for (const line of describe(written, redact)) terminal.print(cleanLine(line))
    })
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
