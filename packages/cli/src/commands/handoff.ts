import { OPTIONAL_SESSION_HELP } from '../arguments.ts'
import type { Cli, Register } from '../cli.ts'
import { clean } from '../terminal/clean.ts'

export const handoff: Register = (program, cli) => {
  program
    .command('handoff')
    .description("print a brief of a session's goal, state and next steps")
    .argument('[session...]', OPTIONAL_SESSION_HELP)
    .option('--save', "write it into Handshake's home instead, silently")
    .option('--no-redact', 'leave secrets in')
    .option('--json', 'print the handoff as a value')
    .action((words, options) => printHandoff(cli, words, options))
}

export async function printHandoff(
  { connect, cwd, terminal }: Cli,
  words: string[],
  { save, redact, json }: { save?: boolean; redact: boolean; json?: boolean },
): Promise<void> {
  const client = await connect()
  const request = { session: words.join(' ') || undefined, cwd, redact }
  const { handoff, brief, ...saved } = await (save
    ? client.post('save-handoff', request)
    : client.get('handoff', request))
  if (json) terminal.json({ ...handoff, ...saved })
  else if (!save) terminal.print(clean(brief).trimEnd())
}
