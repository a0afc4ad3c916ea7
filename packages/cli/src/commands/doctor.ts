import type { Register } from '../cli.ts'
import { printCheckup } from '../setup/print-checkup.ts'

export const doctor: Register = (program, cli) => {
  program
    .command('doctor')
    .description('check that saving works for each agent, and say how to mend it')
    .option('--json', 'print JSON')
    .action(async ({ json }) => {
      const checkup = await (await import('../setup/checkup.ts')).checkUp(cli)
      if (json) cli.terminal.json(checkup)
      else printCheckup(cli, checkup)
      if (!checkup.ok) process.exitCode = 1
    })
}
