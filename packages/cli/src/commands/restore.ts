import { expandPath } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import { requireTmux } from '@handshake/core/tmux'
import { type Command, Option } from 'commander'
import { OPTIONAL_SESSION_HELP, wholeNumber } from '../arguments.ts'
import type { carryOn } from '../carry-on.ts'
import type { Cli, Register } from '../cli.ts'
import type { Client } from '../client.ts'
import { carryOnInLane } from '../lanes/carry-on.ts'
import { locations } from '../locations.ts'
import type { pick, Target } from '../picker/pick.ts'
import { confirm } from '../terminal/confirm.ts'
import { withProgress } from '../terminal/progress.ts'
import { renderRestore } from '../terminal/restored.ts'
import { changesAnything, describeApplied } from '../terminal/rewound.ts'
import { noteStalls } from '../terminal/stalls.ts'

interface Options {
  agent?: string
  dir?: string
  at?: string
  worktree?: string
  apply?: boolean
  yes?: boolean
  budget?: number
  brief?: boolean
  continue?: boolean
  headless?: boolean
  redact: boolean
  instructions: boolean
  dryRun?: boolean
  launch: boolean
  lane?: string | true
  json?: boolean
}

const CANCELLED = 130

/** What needs a terminal. It is passed in, so that the bundle for scripts can do without it. */
export interface Interactive {
  pick: typeof pick
  carryOn: typeof carryOn
}

export function restore(interactive?: Interactive): Register {
  return (program, cli) => register(program, cli, interactive)
}

function register(program: Command, cli: Cli, interactive?: Interactive): void {
  const { connect, cwd, env, terminal } = cli
  program
    .command('restore')
    .alias('resume')
    .description('carry a session on in an agent')
    .argument('[session...]', `${OPTIONAL_SESSION_HELP}, then the agent if there is no --agent`)
    .option('-a, --agent <agent>', 'the agent to carry on in, such as claude, codex or opencode (default: ask)')
    .option('--dir <directory>', "where to carry on (default: the session's own directory)")
    .option(
      '--budget <tokens>',
      "how much history to carry (default: what suits the model's window, up to restore.max_tokens)",
      wholeNumber,
    )
    .option('--at <checkpoint>', 'carry the conversation only up to that moment')
    .option('--worktree <path>', "also build that moment's files in a new git worktree, and carry on there")
    .option('--apply', "first bring the session's branch, commits and uncommitted files into this clone")
    .option('-y, --yes', 'with --apply, do not ask')
    .option('--brief', 'start from the brief alone')
    .option('--continue', 'start the agent working on the interrupted request')
    .option('--no-continue', 'only open the session, also if a limit cut it off')
    .option('--headless', 'continue without a screen, and exit when the work is done')
    .addOption(
      new Option('--lane [name]', 'start the agent in a new lane, in the background').conflicts(['headless', 'launch']),
    )
    .option('--no-redact', 'leave secrets in')
    .option('--no-instructions', 'carry no instruction files, skills or mentioned files')
    .option('--dry-run', 'say what would be carried, and write nothing')
    .option('--no-launch', 'only print the command that resumes it')
    .option('--json', 'print JSON, and launch only with --lane')
    .action(async (words: string[], { agent, dir, worktree, launch, lane, json, yes, ...options }: Options) => {
      if (lane !== undefined && !options.dryRun) requireTmux(env)
      const attended = terminal.interactive && !json ? interactive : undefined
      const ask = env.TERM === 'dumb' ? undefined : attended?.pick
      if (!ask && !agent && words.length === 0) throw noAgent()
      const client = await connect()
      client.onFirstWarning(() => noteStalls(terminal, client))
      const given: Target = { ...(await named(client, words, agent)), at: options.at }
      if (!ask && !given.agent) throw noAgent()
      const target = ask ? await ask(cli, client, given) : given
      if (!target?.agent) {
        process.exitCode = CANCELLED
        return
      }
      const request = {
        session: target.session,
        agent: target.agent,
        continue: target.continue,
        cwd,
        ...options,
        dir: dir && expandPath(dir, env),
        worktree: worktree && expandPath(worktree, env),
        env: locations(env),
      }
      if (options.apply && !options.dryRun && !yes) {
        const { source, applied } = await withProgress(
          client,
          'restore',
          client.post('restore', { ...request, dryRun: true }),
        )
        if (applied && changesAnything(applied)) {
          terminal.note(describeApplied(applied))
          if (!(await confirm(terminal, 'Apply? The present is saved first.', yes)))
            return terminal.note('Nothing was changed.')
        }
        request.session = source.id
      }
      if (lane !== undefined) {
        const started = await carryOnInLane(cli, client, { ...request, name: lane === true ? undefined : lane })
        if (json) return terminal.json({ ...started.restored, lane: started.lane })
        return terminal.print(renderRestore(terminal, started.restored, cwd, started.lane.name))
      }
      if (attended && launch && !options.dryRun) {
        process.exitCode = await attended.carryOn(cli, client, request)
        return
      }
      const restored = await withProgress(client, 'restore', client.post('restore', request))
      if (json) terminal.json(restored)
      else terminal.print(renderRestore(terminal, restored, cwd))
    })
}

/** Without --agent, a last word that names an agent is the agent. */
async function named(client: Client, words: string[], agent: string | undefined): Promise<Target> {
  const last = words.at(-1)?.toLowerCase()
  const agents = last && !agent ? await client.get('agent-names', {}) : []
  const meant = agents.find(({ name, aliases }) => [name, ...aliases].some((each) => each === last))
  return { session: (meant ? words.slice(0, -1) : words).join(' ') || undefined, agent: meant?.name ?? agent }
}

function noAgent(): HandshakeError {
  return new HandshakeError(
    'INVALID_REQUEST',
    'No agent was given.',
    'Name one last, or pass it as in `--agent codex`.',
  )
}
