import { codeOf, HandshakeError, messageOf } from '@handshake/core/errors'
import { wholeNumber } from '../arguments.ts'
import type { Cli, Register } from '../cli.ts'
import { handOver } from '../hand-over.ts'
import { locations } from '../locations.ts'
import { confirm } from '../terminal/confirm.ts'
import { withProgress } from '../terminal/progress.ts'
import { type Direction, renderOutcome, renderPreview } from '../terminal/undone.ts'

interface Options {
  yes?: boolean
  dryRun?: boolean
  force?: boolean
  keepFiles?: boolean
  launch: boolean
  json?: boolean
}

const FORCE_HELP = 'go ahead although the agent seems to be in the middle of a turn'

export const undo: Register = (program, cli) => {
  program
    .command('undo')
    .description('take the files and the conversation back some turns')
    .argument('[turns]', 'how many', wholeNumber, 1)
    .option('--keep-files', 'take only the conversation back')
    .option('-y, --yes', 'do not ask')
    .option('--dry-run', 'only show what would change')
    .option('--force', FORCE_HELP)
    .option('--no-launch', 'only print the command that opens the agent')
    .option('--json', 'print JSON, and do not launch')
    .action((turns, options) => travel(cli, 'undo', options, turns))
}

export const redo: Register = (program, cli) => {
  program
    .command('redo')
    .description('reverse the last undo')
    .option('-y, --yes', 'do not ask')
    .option('--dry-run', 'only show what would change')
    .option('--force', FORCE_HELP)
    .option('--no-launch', 'only print the command that opens the agent')
    .option('--json', 'print JSON, and do not launch')
    .action((options) => travel(cli, 'redo', options))
}

async function travel(cli: Cli, direction: Direction, options: Options, turns?: number): Promise<void> {
  const { connect, cwd, env, terminal } = cli
  const { yes, dryRun, force, keepFiles, launch, json } = options
  const client = await connect()
  const request = { cwd, turns, force, keepFiles, env: locations(env) }

  const plan = await client.post(direction, { ...request, dryRun: true })
  if (dryRun) return json ? terminal.json(plan) : terminal.print(renderPreview(terminal, direction, plan))
  if (!json) terminal.print(renderPreview(terminal, direction, plan))
  else if (!yes) terminal.note(renderPreview(terminal, direction, plan))
  const question = `${direction === 'undo' ? 'Undo' : 'Redo'}? The present is saved first.`
  if (!(await confirm(terminal, question, yes))) return terminal.note('Nothing was changed.')

  const launches = launch && !json && terminal.interactive
  const confirmed = { ...request, session: plan.sessionId, position: plan.position, launches }
  const result = await withProgress(client, 'restore', client.post(direction, confirmed)).catch(explainLostDaemon)
  if (json) return terminal.json(result)
  terminal.print(renderOutcome(terminal, direction, result, cwd))
  if (launches) process.exitCode = await handOver(result.command, { cwd: result.cwd, env })
}

function explainLostDaemon(error: unknown): never {
  if (codeOf(error) !== 'DAEMON_UNAVAILABLE') throw error
  throw new HandshakeError(
    'UNDO_FAILED',
    `It may have stopped halfway. ${messageOf(error)}`,
    'If files have changed, the newest checkpoint of kind undo in `handshake log` has them as they were. Rewind to it, then run this again.',
  )
}
