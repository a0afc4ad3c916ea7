import type { TimelineEntry } from '@handshake/daemon/history/checkpoints/timeline'
import { OPTIONAL_SESSION_HELP, wholeNumber } from '../arguments.ts'
import type { Register } from '../cli.ts'
import { renderEntry } from '../terminal/timeline.ts'

const DEFAULT_LIMIT = 20

export const log: Register = (program, { connect, cwd, terminal }) => {
  program
    .command('log')
    .description("show a session's checkpoints, newest first")
    .argument('[session]', OPTIONAL_SESSION_HELP)
    .option('-n, --limit <count>', `at most this many (default: ${DEFAULT_LIMIT}, or all with --json)`, wholeNumber)
    .option('--skip <count>', 'leave out this many of the newest', wholeNumber)
    .option('--json', 'print JSON')
    .action(async (session, { limit, skip: offset = 0, json }) => {
      const client = await connect()
      const page = (limit?: number): Promise<TimelineEntry[]> => client.get('log', { session, cwd, limit, offset })
      if (json) return terminal.json(await page(limit))

      const shown = limit ?? DEFAULT_LIMIT
      const entries = await page(shown + 1)
      const lines = entries.slice(0, shown).flatMap((entry) => renderEntry(terminal, entry))
      terminal.print(lines.join('\n') || 'No checkpoints. `handshake checkpoint` takes one.')
      if (entries.length > shown) terminal.note(terminal.paint('dim', `\`--skip ${offset + shown}\` shows older ones.`))
    })
}
