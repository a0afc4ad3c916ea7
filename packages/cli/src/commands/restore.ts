import { expandPath } from '@handshake/core/environment'
import { OPTIONAL_SESSION_HELP, wholeNumber } from '../arguments.ts'
import type { Register } from '../cli.ts'
import { handOver } from '../hand-over.ts'
import { locations } from '../locations.ts'
import { renderRestore } from '../terminal/restored.ts'

interface Options {
  agent: string
  dir?: string
  at?: string
  worktree?: string
  budget?: number
  brief?: boolean
  redact: boolean
  dryRun?: boolean
  launch: boolean
  json?: boolean
}

export const restore: Register = (program, { connect, cwd, env, terminal }) => {
  program
    .command('restore')
    .description('carry a session on in an agent')
    .argument('[session...]', OPTIONAL_SESSION_HELP)
    .requiredOption('-a, --agent <agent>', 'the agent to carry on in, such as claude, codex or opencode')
    .option('--dir <directory>', "where to carry on (default: the session's own directory)")
    .option(
      '--budget <tokens>',
      "how much history to carry (default: leaves half of the agent's window free)",
      wholeNumber,
    )
    .option('--at <checkpoint>', 'carry the conversation only up to that moment')
    .option('--worktree <path>', "also build that moment's files in a new git worktree, and carry on there")
    .option('--brief', 'start from the brief alone')
    .option('--no-redact', 'leave secrets in')
    .option('--dry-run', 'say what would be carried, and write nothing')
    .option('--no-launch', 'only print the command that resumes it')
    .option('--json', 'print JSON, and do not launch')
    .action(async (words: string[], { dir, worktree, launch, json, ...options }: Options) => {
      const client = await connect()
      const restored = await client.post('restore', {
        session: words.join(' ') || undefined,
        cwd,
        ...options,
        dir: dir && expandPath(dir, env),
        worktree: worktree && expandPath(worktree, env),
        env: locations(env),
      })
      if (json) return terminal.json(restored)
      terminal.print(renderRestore(terminal, restored, cwd))
      if (launch && !restored.dryRun && terminal.interactive)
        process.exitCode = await handOver(restored.command, { cwd: restored.cwd, env })
    })
}
