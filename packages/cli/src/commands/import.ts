import { expandPath } from '@handshake/core/environment'
import type { Register } from '../cli.ts'
import { cleanLine } from '../terminal/clean.ts'
import { withProgress } from '../terminal/progress.ts'
import { count } from '../terminal/words.ts'

export const importSession: Register = (program, { connect, env, terminal }) => {
  program
    .command('import')
    .description('save the session in an exported file')
    .argument('<file>', 'a file that `handshake export` wrote')
    .option('--json', 'print JSON')
    .action(async (file: string, { json }: { json?: boolean }) => {
      const client = await connect()
      const importing = client.post('import-session', { file: expandPath(file, env) })
      const imported = await withProgress(client, 'import', importing)
      if (json) return terminal.json(imported)
      const { session, added, diverged } = imported
      const name = cleanLine(`${session.id} "${session.title ?? 'untitled'}"`)
      terminal.print(
        added.messages + added.checkpoints === 0
          ? `${name} is already here, with every message in this file.`
          : `Imported ${name}: ${count(added.messages, 'new message')}, ${count(added.checkpoints, 'new checkpoint')}.`,
      )
      if (diverged) terminal.print(`It went another way than ${diverged} did here, so it is a second, linked session.`)
      terminal.print(`Carry it on with: handshake restore ${session.id}`)
    })
}
