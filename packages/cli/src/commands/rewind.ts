import { expandPath } from '@handshake/core/environment'
import { codeOf, HandshakeError, messageOf } from '@handshake/core/errors'
import type { Api } from '@handshake/daemon/api/operations/index'
import type { Register } from '../cli.ts'
import { confirm } from '../terminal/confirm.ts'
import { describeRewind } from '../terminal/rewound.ts'

export const rewind: Register = (program, { connect, cwd, env, terminal }) => {
  program
    .command('rewind')
    .description('put the files and the index back as they were at a checkpoint')
    .argument('<checkpoint...>', 'an id from `handshake log`, a prefix or a title')
    .option('-y, --yes', 'do not ask')
    .option('--dry-run', 'only show what would change')
    .option('--dir <directory>', 'the worktree to rewind, if not the one where the checkpoint was taken')
    .option('--json', 'print JSON')
    .action(async (words, { yes, dryRun, dir, json }) => {
      const client = await connect()
      const request: Api['rewind']['input'] = { checkpoint: words.join(' '), cwd, dir: dir && expandPath(dir, env) }
      if (dryRun || !yes) {
        const plan = await client.post('rewind', { ...request, dryRun: true })
        if (dryRun) return json ? terminal.json(plan) : terminal.print(describeRewind(plan, Number.POSITIVE_INFINITY))
        terminal.note(describeRewind(plan))
        if (!(await confirm(terminal, 'Rewind? The present is saved first.', yes))) {
          return terminal.note('Nothing was changed.')
        }
        request.checkpoint = plan.checkpoint
        request.fingerprint = plan.fingerprint
      }
      const result = await client.post('rewind', request).catch(explainLostDaemon)
      if (json) return terminal.json(result)
      terminal.print(describeRewind(result))
      terminal.print(`To undo: ${terminal.paint('cyan', `handshake rewind ${result.undoCheckpoint}`)}`)
    })
}

function explainLostDaemon(error: unknown): never {
  if (codeOf(error) !== 'DAEMON_UNAVAILABLE') throw error
  throw new HandshakeError(
    'REWIND_INTERRUPTED',
    `The rewind may have stopped halfway. ${messageOf(error)}`,
    'Run the same command again to finish it. With --dry-run, it names the checkpoint that undoes it.',
  )
}
