import { HandshakeError } from '@handshake/core/errors'
import { losesWork, stallWarning } from '@handshake/daemon/model/stall'
import type { Register } from '../cli.ts'
import { syncWithProgress } from '../terminal/progress.ts'
import { noteStalls } from '../terminal/stalls.ts'
import { count, firstCauses } from '../terminal/words.ts'

const OTHER_MACHINES = 'To sync with other machines, use `handshake push` and `handshake pull`.'

export const sync: Register = (program, { connect, terminal }) => {
  program
    .command('sync')
    .description('wait until everything on disk is saved; see also push and pull')
    .addHelpText('after', `\n${OTHER_MACHINES}`)
    .option('--json', 'print JSON')
    .action(async ({ json }) => {
      const client = await connect()
      const result = await syncWithProgress(client)
      if (json) terminal.json(result)
      else {
        terminal.print(`${count(result.sessions, 'session')} saved.`)
        terminal.print(terminal.paint('dim', OTHER_MACHINES))
      }

      const { failures, stalls = [] } = result
      const unsaved = stallWarning(stalls.filter(losesWork))
      if (unsaved && failures.length === 0) throw new HandshakeError('SAVE_FAILED', unsaved, 'Run `handshake doctor`.')
      noteStalls(terminal, client)
      if (failures.length === 0) return
      const causes = failures.map(({ path, message }) => `${path}: ${message}`)
      throw new HandshakeError(
        'SAVE_FAILED',
        `${count(failures.length, 'source')} could not be saved:${firstCauses(causes)}`,
        failures[0]?.remedy ?? 'Mend the cause and run `handshake sync` again. Everything else is saved.',
      )
    })
}
