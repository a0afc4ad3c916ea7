import { Option } from 'commander'
import { pastTime } from '../arguments.ts'
import type { Register } from '../cli.ts'
import { noteImport } from '../terminal/progress.ts'
import { noteStalls } from '../terminal/stalls.ts'
import { printAgents, printRows } from '../terminal/usage.ts'
import { count } from '../terminal/words.ts'

const TABLE_ROWS = 14

export const usage: Register = (program, { connectBriefly, env, terminal }) => {
  program
    .command('usage')
    .description("show each agent's limit, and the tokens that were used")
    .option('--since <time>', 'only tokens used since a time, such as 7d, monday or 2026-01-31', pastTime)
    .addOption(
      new Option('--by <grouping>', 'what a row stands for')
        .choices(['day', 'agent', 'model', 'project', 'session'] as const)
        .default('day' as const),
    )
    .option('--json', 'print JSON')
    .action(async ({ since, by, json }) => {
      const client = await connectBriefly()
      const limit = json || since ? undefined : TABLE_ROWS
      const zone = { timeZone: env.TZ || undefined, utcOffset: -new Date().getTimezoneOffset() }
      const report = await client.get('usage', { since, by, limit, ...zone })
      const { agents, rows, more, deriving } = report
      const remark = (text: string): void => terminal.note(terminal.paint('dim', text))

      if (json) terminal.json(report)
      else {
        await printAgents(terminal, agents)
        if (rows.length > 0) await printRows(terminal, by, rows)
        else terminal.print(since ? 'No tokens were recorded in that time.' : 'No tokens have been recorded yet.')
        if (more) remark(`${count(more, 'more row')}: give --since or --json.`)
      }

      const importing = client.importing()
      if (deriving > 0)
        remark(`Still counting ${count(deriving, 'saved session')}; \`handshake sync\` waits for the rest.`)
      else if (importing) noteImport(terminal, importing)
      noteStalls(terminal, client)
    })
}
