import { collect } from '../arguments.ts'
import type { Register } from '../cli.ts'

export const setup: Register = (program, cli) => {
  program
    .command('setup')
    .description('save after every response: add hooks to your agents and start the daemon at login')
    .option('-y, --yes', 'do not ask')
    .option('--dry-run', 'only show what would change')
    .option('--no-service', 'start the daemon on demand, not at login')
    .option('--aliases', 'add shell aliases that start each agent through `handshake run`')
    .option('--no-aliases', 'take those aliases out')
    .option('-a, --agent <agent>', 'only this agent (repeatable)', collect)
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../setup/set-up.ts')).setUp(cli, options))
}
