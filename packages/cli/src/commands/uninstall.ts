import type { Register } from '../cli.ts'
import type { UninstallOptions } from '../setup/take-out.ts'

export const uninstall: Register = (program, cli) => {
  program
    .command('uninstall')
    .description('take out what setup added, and stop the daemon')
    .option('-y, --yes', 'do not ask')
    .option('--purge', 'also delete the saved sessions, the settings, the backups and the sync key')
    .option('--json', 'print JSON')
    .action(async (options: UninstallOptions) => (await import('../setup/take-out.ts')).takeOut(cli, options))
}
