import type { Register } from '../cli.ts'
import { withProgress } from '../terminal/progress.ts'

export const storage: Register = (program, cli) => {
  program
    .command('storage')
    .description('show what takes the space, by kind and by project')
    .option(
      '--prune',
      'first remove the snapshots that are past their age or the bound, compact, and give the space back',
    )
    .option('--json', 'print JSON')
    .action(async ({ prune, json }) => {
      const client = await cli.connect()
      const report = await (prune
        ? withProgress(client, ['compact', 'prune'], client.post('prune-storage', {}))
        : withProgress(client, 'storage', client.get('storage', {})))
      if (json) cli.terminal.json(report)
      else await (await import('../terminal/storage.ts')).printStorage(cli, report)
    })
}
