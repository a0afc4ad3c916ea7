import { expandPath } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import type { Register } from '../cli.ts'
import { STANDARD_STREAM, stdinAsFile } from '../standard-streams.ts'
import { cleanLine } from '../terminal/clean.ts'
import { withProgress } from '../terminal/progress.ts'
import { count } from '../terminal/words.ts'

export const importSession: Register = (program, { connect, env, terminal }) => {
  program
    .command('import')
    .description('save the session in an exported file')
    .argument('<file>', 'a file that `handshake export` wrote, or - for stdin')
    .option('--json', 'print JSON')
    .action(async (file: string, { json }: { json?: boolean }) => {
      const piped = file === STANDARD_STREAM
      if (piped && process.stdin.isTTY)
        throw new HandshakeError('INVALID_REQUEST', 'Nothing is piped in.', 'Name a file, or pipe an export in.')
      const source = piped ? await stdinAsFile() : expandPath(file, env)
      const client = await connect()
      const importing = client.post('import-session', { file: source })
      const imported = await withProgress(client, 'import', importing)
      if (imported.unreadable > 0)
        terminal.note(`Left out ${count(imported.unreadable, 'record')} that could not be read.`)
      if (json) return terminal.json(imported)
      const { session, added, notes, diverged } = imported
      const name = cleanLine(`${session.id} "${session.title ?? 'untitled'}"`)
      terminal.print(
        added.messages + added.checkpoints === 0
          ? `${name} is already here, with every message in this file.`
          : `Imported ${name}: ${count(added.messages, 'new message')}, ${count(added.checkpoints, 'new checkpoint')}.`,
      )
      if (notes > 0) terminal.print(`It brought ${count(notes, 'new note')}.`)
      if (diverged) terminal.print(`It went another way than ${diverged} did here, so it is a second, linked session.`)
      terminal.print(
        `Carry it on in your clone with: handshake restore ${session.id}${imported.hasFiles ? ' --apply' : ''}`,
      )
    })
}
