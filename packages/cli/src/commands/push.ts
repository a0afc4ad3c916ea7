import { HandshakeError } from '@handshake/core/errors'
import type { Register } from '../cli.ts'
import { cleanLine } from '../terminal/clean.ts'
import { withProgress } from '../terminal/progress.ts'
import { count, firstCauses } from '../terminal/words.ts'

export const push: Register = (program, { connect, env, terminal }) => {
  program
    .command('push')
    .description('send what changed to the remote, encrypted')
    .option('--fresh', 'replace all that this machine pushed with what it has now')
    .option('--json', 'print JSON')
    .action(async ({ fresh, json }: { fresh?: boolean; json?: boolean }) => {
      const client = await connect()
      const report = await withProgress(client, 'push', client.post('push', { fresh, sshAgent: env.SSH_AUTH_SOCK }))
      const { sessions, notes, contexts, bytes, warnings, failures } = report
      const what = `${count(sessions, 'session')}, ${count(notes, 'note')} and ${count(contexts, 'context change')}`
      if (json) terminal.json(report)
      else terminal.print(bytes === 0 ? 'Nothing new to push.' : `Pushed ${what} (${Math.ceil(bytes / 1000)} kB).`)
      for (const { session, message } of warnings) terminal.note(cleanLine(`${session}: ${message}`))

      if (failures.length === 0) return
      const causes = failures.map(({ session, message }) => `${session}: ${message}`)
      throw new HandshakeError(
        'REMOTE_FAILED',
        `${count(failures.length, 'session')} could not be pushed:${firstCauses(causes)}`,
        'Mend the cause and run `handshake push` again. Everything else is pushed.',
      )
    })
}
