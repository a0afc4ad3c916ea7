import { shellCommand } from '@handshake/core/shell'
import { LANE_HELP } from '../arguments.ts'
import type { Register } from '../cli.ts'
import { printFacts } from '../terminal/facts.ts'
import { mergeLine, unmergedLine } from '../terminal/lane-work.ts'

export const kill: Register = (program, { connect, terminal }) => {
  program
    .command('kill')
    .description("save a lane's handoff and a snapshot, then stop its agent")
    .argument('<session...>', LANE_HELP)
    .option('--remove-worktree', 'also remove its worktree, which must be clean; the branch stays')
    .option('--json', 'print JSON')
    .action(async (words, { removeWorktree, json }) => {
      const client = await connect()
      const killed = await client.post('kill', { session: words.join(' '), removeWorktree })
      if (json) return terminal.json(killed)

      const { name, handoff, journal, checkpoint, problem, branch, worktree, worktreeRemoved } = killed
      terminal.print(`Ended the lane ${terminal.paint('bold', name)}.`)
      printFacts(terminal, {
        handoff,
        journal,
        snapshot: problem ? `none: ${problem}` : `checkpoint ${checkpoint}`,
        branch,
        worktree: worktreeRemoved ? 'removed' : worktree,
      })
      if (!killed.unmerged) return
      terminal.print(unmergedLine(name, killed.unmerged))
      terminal.print(mergeLine(terminal.paint, killed.reference))
      const dismiss = shellCommand(['handshake', 'archive', killed.reference])
      terminal.print(`To leave it unmerged, and out of status: ${terminal.paint('cyan', dismiss)}`)
    })
}
