import { OPTIONAL_SESSION_HELP, wholeNumber } from '../arguments.ts'
import type { Register } from '../cli.ts'
import { clean, cleanLine } from '../terminal/clean.ts'
import { printHandoff } from './handoff.ts'

export const journal: Register = (program, cli) => {
  const { connect, cwd, terminal } = cli
  program
    .command('journal')
    .description("read or add to a session's or lane's journal")
    .argument('[session...]', OPTIONAL_SESSION_HELP)
    .option('--append <text>', 'add an entry')
    .option('-n, --limit <count>', 'only the last so many entries', wholeNumber)
    .option('--handoff', 'print the handoff instead, as `handshake handoff` does')
    .option('--json', 'print JSON')
    .action(async (words, { append, limit, handoff, json }) => {
      const client = await connect()
      const reference = { session: words.join(' ') || undefined, cwd }
      const added =
        append === undefined ? undefined : await client.post('append-journal', { ...reference, text: append })
      if (handoff) return printHandoff(cli, words, { redact: true, json })

      const entries = added ? [added] : await client.get('journal', { ...reference, limit })
      if (json) return terminal.json(added ?? entries)
      if (entries.length === 0) terminal.print('The journal is empty. Add to it with --append.')
      for (const { time, source, text } of entries) {
        terminal.print(
          `${terminal.paint('dim', time)}  ${terminal.paint('cyan', cleanLine(source))}  ${clean(text).replaceAll('\n', '\n  ')}`,
        )
      }
    })
}
