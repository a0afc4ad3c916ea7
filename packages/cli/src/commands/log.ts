import type { TimelineEntry } from '@handshake/daemon/history/checkpoints/timeline'
import type { ThreadView } from '@handshake/daemon/history/sessions/view'
import { OPTIONAL_SESSION_HELP, wholeNumber } from '../arguments.ts'
import type { Register } from '../cli.ts'
import type { Client } from '../client.ts'
import { cleanLine } from '../terminal/clean.ts'
import { renderTimeline } from '../terminal/timeline.ts'
import { pathLabel } from '../terminal/words.ts'

const DEFAULT_LIMIT = 20

export const log: Register = (program, { connect, cwd, terminal }) => {
  program
    .command('log')
    .description("show a conversation's checkpoints, newest first")
    .argument('[session]', OPTIONAL_SESSION_HELP)
    .option('-n, --limit <count>', `at most this many (default: ${DEFAULT_LIMIT}, or all with --json)`, wholeNumber)
    .option('--skip <count>', 'leave out this many of the newest', wholeNumber)
    .option('--json', 'print JSON')
    .action(async (session, { limit, skip: offset = 0, json }) => {
      const client = await connect()
      const page = (limit?: number): Promise<TimelineEntry[]> => client.get('log', { session, cwd, limit, offset })
      if (json) return terminal.json(await page(limit))

      const shown = limit ?? DEFAULT_LIMIT
      const [entries, details] = await Promise.all([page(shown + 1), client.get('session', { session, cwd })])
      const { thread } = details
      const path = await pathThrough(client, details.session.id, thread)
      const hasMoved = thread.path.length > 1 || entries.some(({ sessionId }) => sessionId !== thread.id)
      const lines = renderTimeline(terminal, entries.slice(0, shown), hasMoved)
      const heading = `${terminal.paint('bold', cleanLine(thread.title ?? '(untitled)'))}  ${pathLabel(path)}`
      if (lines.length > 0) lines.unshift(heading)
      terminal.print(lines.join('\n') || 'No checkpoints. `handshake checkpoint` takes one.')
      if (entries.length > shown) terminal.note(terminal.paint('dim', `\`--skip ${offset + shown}\` shows older ones.`))
    })
}

/** A copy that its thread did not go on in has a path of its own. */
async function pathThrough(client: Client, session: string, { path }: ThreadView): Promise<ThreadView['path']> {
  if (path.some(({ id }) => id === session)) return path
  const lineage = await client.get('lineage', { session })
  return lineage.slice(0, lineage.findIndex(({ id }) => id === session) + 1)
}
