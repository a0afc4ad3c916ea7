import type { Api } from '@handshake/daemon/api/operations/index'
import type { Register } from '../cli.ts'
import { type Column, printTable } from '../terminal/table.ts'

const columns: Column<Api['modes']['output'][number]>[] = [
  { heading: 'MODE', text: ({ name }) => name, style: () => 'cyan' },
  { heading: 'FOR', text: ({ description }) => description, shrinksTo: 16, dropped: 1 },
  { heading: 'BRANCH', text: ({ branchPrefix }) => branchPrefix },
  { heading: 'TAGS', text: ({ tags }) => tags.join(', ') || '-' },
  { heading: 'TOOL', text: ({ tool }) => tool ?? '-' },
  { heading: 'TEMPLATE', text: ({ template }) => template ?? '-' },
]

export const mode: Register = (program, { connect, terminal }) => {
  program
    .command('mode')
    .description('list the modes that a lane can start in')
    .command('ls', { isDefault: true })
    .description('list the modes, with their defaults')
    .option('--json', 'print JSON')
    .action(async ({ json }) => {
      const modes = await (await connect()).get('modes', {})
      if (json) terminal.json(modes)
      else await printTable(terminal, columns, modes)
    })
}
