import { expandPath } from '@handshake/core/environment'
import { ERRAND_COMMAND } from '@handshake/core/errand'
import { shellCommand } from '@handshake/core/shell'
import { requireTmux } from '@handshake/core/tmux'
import { agentList } from '../arguments.ts'
import type { Register } from '../cli.ts'
import { runErrand } from '../lanes/carry-on.ts'
import { PANE_COMMAND, runJob } from '../lanes/pane.ts'
import { startLane } from '../lanes/start.ts'
import { locations } from '../locations.ts'
import { clean } from '../terminal/clean.ts'
import { printFacts } from '../terminal/facts.ts'

export const newLane: Register = (program, cli) => {
  const { connect, cwd, env, terminal } = cli
  program
    .command('new')
    .description('start an agent in a lane: a name, a worktree and a tmux session')
    .argument('[path]', 'a directory of the project (default: this one)')
    .option('-n, --name <name>', "the lane's name (default: after --worktree, or else made up)")
    .option('--mode <mode>', 'fill in a worktree, a branch and tags; see `handshake mode ls`')
    .option('--template <template>', 'see `handshake template ls`')
    .option('-t, --tool <tool>', 'an agent or a tool profile')
    .option('-w, --worktree <branch>', 'work in a worktree on this branch')
    .option('-b, --branch', 'make that branch')
    .option('--prompt <text>', "the agent's first prompt")
    .option('--then <agents>', 'carry on in these at a usage limit, as `handshake run --yes` does', agentList)
    .option('--dry-run', 'say what would be started, and change nothing')
    .option('--json', 'print JSON')
    .action(async (path, { json, then: next, ...options }) => {
      if (!options.dryRun) requireTmux(env)
      const client = await connect()
      const dir = path ? expandPath(path, env) : cwd
      const lane = await client.post('new-lane', { ...options, next, dir, env: locations(env) })
      const { id, name, tool, mode, tags, command, checkout, copy, prepare } = lane
      const tmux = id === null ? null : await startLane(cli, client, id, lane)
      for (const warning of lane.warnings) terminal.note(terminal.paint('yellow', clean(warning)))
      const [branch, worktree] = [checkout?.branch ?? null, checkout?.path ?? null]
      if (json)
        return terminal.json({
          id,
          name,
          tool,
          mode,
          branch,
          worktree,
          tags,
          cwd: lane.cwd,
          command,
          copy,
          prepare,
          tmux,
        })

      terminal.print(`${tmux ? 'Started' : 'Would start'} ${clean(tool)} in the lane ${terminal.paint('bold', name)}.`)
      printFacts(terminal, {
        directory: lane.cwd,
        branch,
        mode,
        tags: tags.join(', '),
        copy: !tmux && copy.join(', '),
        prepare: !tmux && prepare,
        command: !tmux && shellCommand(command),
      })
      if (tmux) terminal.print(`Join it with \`handshake attach ${name}\`.`)
    })

  program
    .command(PANE_COMMAND, { hidden: true })
    .argument('<file>')
    .action(async (file) => {
      process.exitCode = await runJob(file, env)
    })

  program.command(ERRAND_COMMAND, { hidden: true }).action(() => runErrand(cli))
}
