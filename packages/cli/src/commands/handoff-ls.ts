import type { Api } from '@handshake/daemon/api/operations/index'
import type { Register } from '../cli.ts'
import { projectColumn } from '../terminal/project-column.ts'
import { type Column, printTable } from '../terminal/table.ts'
import { age } from '../terminal/words.ts'

type Row = Api['handoffs']['output'][number]

const columnsFor = (rows: Row[]): Column<Row>[] => [
  { heading: 'SESSION', text: ({ sessionId }) => sessionId ?? '-', style: () => 'cyan' },
  { heading: 'TITLE', text: ({ title }) => title, shrinksTo: 16 },
  { heading: 'STATUS', text: (row) => (row.kind === 'topic' ? row.status : 'brief') },
  { ...projectColumn(rows, (row) => (row.kind === 'topic' ? row.project : null)), dropped: 2 },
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
      else if (handoffs.length > 0) await printTable(terminal, columnsFor(handoffs), handoffs)
      else terminal.print('No handoff has been saved. `handshake handoff --save` saves one.')
    })
}
