import { basename } from 'node:path'
import type { Api } from '@handshake/daemon/api/operations/index'
import type { Register } from '../cli.ts'
import { type Column, printTable } from '../terminal/table.ts'
import { age } from '../terminal/words.ts'

const columns: Column<Api['handoffs']['output'][number]>[] = [
  { heading: 'SESSION', text: ({ sessionId }) => sessionId ?? '-', style: () => 'cyan' },
  { heading: 'TITLE', text: ({ title }) => title, shrinksTo: 16 },
  { heading: 'STATUS', text: (row) => (row.kind === 'topic' ? row.status : 'brief') },
  { heading: 'PROJECT', text: (row) => (row.kind === 'topic' ? basename(row.project) : ''), dropped: 2 },
  { heading: 'AGE', text: ({ savedAt }) => age(savedAt), style: () => 'dim' },
  { heading: 'FILE', text: ({ path }) => path ?? '', style: () => 'dim', dropped: 1 },
]

export const handoffLs: Register = (program, { connect, terminal }) => {
  program
    .command('handoff-ls')
    .description('list saved briefs and topic handoffs, newest first')
    .option('--json', 'print JSON')
    .action(async ({ json }) => {
      const handoffs = await (await connect()).get('handoffs', {})
      if (json) terminal.json(handoffs)
      else if (handoffs.length > 0) await printTable(terminal, columns, handoffs)
      else terminal.print('No handoff has been saved. `handshake handoff --save` saves one.')
    })
}
