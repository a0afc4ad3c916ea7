import { HandshakeError } from '@handshake/core/errors'
import type { Register } from '../cli.ts'
import { withProgress } from '../terminal/progress.ts'
import { count, firstCauses } from '../terminal/words.ts'

export const pull: Register = (program, { connect, env, terminal }) => {
  program
    .command('pull')
    .description('bring in what your other machines pushed')
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const client = await connect()
      const report = await withProgress(client, 'pull', client.post('pull', { sshAgent: env.SSH_AUTH_SOCK }))
      const { machines, sessions, notes, contexts, unreadable, failures } = report
      const what = `${count(sessions.length, 'session')}, ${count(notes, 'note')} and ${count(contexts, 'context change')}`
      if (json) terminal.json(report)
      else if (machines === 0) terminal.print('No other machine has pushed yet.')
      else if (sessions.length + notes + contexts === 0) terminal.print('Nothing new was pulled.')
      else terminal.print(`Pulled ${what}.`)
      if (unreadable > 0) terminal.note(`Left out ${count(unreadable, 'record')} that could not be read.`)
      if (!json && sessions.length > 0) {
        const which = sessions.length === 1 ? ` ${sessions[0]}` : ''
        terminal.print(`Carry on in your clone with: handshake restore${which}${report.hasFiles ? ' --apply' : ''}`)
      }

      if (failures.length === 0) return
      const causes = failures.map(({ machine, file, message }) => `handshake/${machine} ${file}: ${message}`)
      throw new HandshakeError(
        'REMOTE_FAILED',
        `${count(failures.length, 'file')} could not be read:${firstCauses(causes)}`,
        'Everything else is pulled, and the next pull tries again. To replace a damaged file, run `handshake push --fresh` on the machine that sent it.',
      )
    })
}
