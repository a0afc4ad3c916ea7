import type { SessionView, ThreadView } from '@handshake/daemon/history/sessions/view'
import { Option } from 'commander'
import { ALL_ARCHIVED, hasArchived, SEE_ARCHIVED } from '../archived.ts'
import { PROJECT_HELP, pastTime, projectArgument, wholeNumber } from '../arguments.ts'
import type { Register } from '../cli.ts'
import { noteImport } from '../terminal/progress.ts'
import { projectColumn } from '../terminal/project-column.ts'
import { noteStalls } from '../terminal/stalls.ts'
import { type Column, printTable } from '../terminal/table.ts'
import { age, pathLabel, statusLabel, statusStyles } from '../terminal/words.ts'

const TABLE_ROWS = 20

const MACHINE: Column<SessionView> = { heading: 'FROM', text: ({ machine }) => machine ?? '', shrinksTo: 8, dropped: 5 }

const columnsFor = (rows: SessionView[]): Column<SessionView & Partial<ThreadView>>[] => [
  { heading: 'ID', text: ({ id }) => id, style: () => 'cyan' },
  {
    heading: 'AGENT',
    text: ({ agent, path, restoredFrom }) =>
      path ? pathLabel(path) : restoredFrom ? `${agent} ← ${restoredFrom}` : agent,
    dropped: 4,
  },
  { heading: 'TITLE', text: ({ title, pinned }) => `${pinned ? '★ ' : ''}${title ?? '(untitled)'}`, shrinksTo: 20 },
  { ...projectColumn(rows, ({ project }) => project), shrinksTo: 8, dropped: 2 },
  { heading: 'BRANCH', text: ({ branch }) => branch ?? '', style: () => 'dim', shrinksTo: 8, dropped: 1 },
  { heading: 'STATUS', text: statusLabel, style: ({ status }) => statusStyles[status], dropped: 3 },
  { heading: 'AGE', text: ({ updatedAt }) => age(updatedAt), style: () => 'dim' },
]

export const list: Register = (program, { connect, connectBriefly, cwd, env, terminal }) => {
  program
    .command('list')
    .alias('ls')
    .description('list conversations, newest first')
    .option('-a, --agent <agent>', "only this agent's")
    .option('--here', "only this project's")
    .addOption(new Option('--project <project>', PROJECT_HELP).conflicts('here'))
    .option('--archived', 'only archived ones')
    .option('--threads', 'one row a conversation, however many agents it went through (default without --json)')
    .addOption(new Option('--sessions', 'one row a session (default with --json)').conflicts('threads'))
    .option('--since <time>', 'only those active since a time, such as 2d, yesterday or 2026-01-31', pastTime)
    .option('-n, --limit <count>', `at most this many (default: ${TABLE_ROWS}, or all with --json)`, wholeNumber)
    .option('--json', 'print JSON')
    .action(async ({ agent, here, since, archived, limit, json, ...options }) => {
      const shortened = limit === undefined && !json
      // Listing all of a long history is not brief.
      const client = await (shortened ? connectBriefly() : connect())
      const project = here ? cwd : options.project && projectArgument(options.project, { env })
      const sessions = await client.get('sessions', {
        agent,
        project,
        since,
        archived,
        threads: options.threads ?? !(json || options.sessions),
        limit: shortened ? TABLE_ROWS + 1 : limit,
      })
      const importing = client.importing()

      const rows = sessions.slice(0, limit ?? TABLE_ROWS)
      const columns = columnsFor(rows)
      const shown = rows.some(({ machine }) => machine) ? [...columns, MACHINE] : columns

      if (json) terminal.json(sessions)
      else if (sessions.length > 0) await printTable(terminal, shown, rows)
      else if (agent || project || since || archived) terminal.print('No saved session matches.')
      else if (await hasArchived(client)) terminal.print(`${ALL_ARCHIVED} ${SEE_ARCHIVED}`)
      else terminal.print('No sessions yet. Work in an agent as usual, or try `handshake demo`.')

      if (shortened && sessions.length > TABLE_ROWS)
        terminal.note(terminal.paint('dim', 'There are more: raise --limit.'))
      if (importing) noteImport(terminal, importing)
      noteStalls(terminal, client)
    })
}
