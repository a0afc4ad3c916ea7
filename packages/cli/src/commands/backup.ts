import { expandPath } from '@handshake/core/environment'
import type { Register } from '../cli.ts'
import { cleanLine } from '../terminal/clean.ts'

export const backup: Register = (program, { connect, env, terminal }) => {
  program
    .command('backup')
    .description('write a consistent copy of the database')
    .argument('<file>', 'a file that does not exist yet')
    .option('--json', 'print JSON')
    .action(async (file, { json }) => {
      const written = await (await connect()).post('backup', { file: expandPath(file, env) })
      if (json) terminal.json(written)
      else
        terminal.print(
          `Wrote ${cleanLine(written.file)} (${(written.bytes / 1e6).toFixed(1)} MB). It holds everything, unredacted.`,
        )
    })
}
