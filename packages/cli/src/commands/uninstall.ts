import type { Register } from '../cli.ts'

export const uninstall: Register = (program, cli) => {
  program
    .command('uninstall')
    .description('take out what setup added, and stop the daemon')
    .option('-y, --yes', 'do not ask')
    .option('--purge', 'also delete the saved sessions, the settings, the backups and the sync key')
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../setup/take-out.ts')).takeOut(cli, options))
}
