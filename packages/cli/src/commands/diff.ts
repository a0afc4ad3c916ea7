import { expandPath } from '@handshake/core/environment'
import type { FileChange } from '@handshake/daemon/history/drift/compare'
import { OPTIONAL_SESSION_HELP } from '../arguments.ts'
import type { Register } from '../cli.ts'
import { renderDrift, renderPatch, unknownLine } from '../terminal/drift.ts'
import type { Terminal } from '../terminal/terminal.ts'

export const diff: Register = (program, { connect, cwd, env, terminal }) => {
  program
    .command('diff')
    .description('show how the working tree has drifted from a checkpoint')
    .argument('[session]', OPTIONAL_SESSION_HELP)
    .option('--at <checkpoint>', "an id, its prefix or a title (default: the session's latest)")
    .option('--dir <directory>', 'the worktree to look at, if not the one where the checkpoint was taken')
    .option('-p, --patch', 'print a patch from the checkpoint to now')
    .option('--json', 'print JSON')
    .action(async (session, { json, dir, ...options }) => {
      const drift = await (await connect()).get('diff', { session, cwd, dir: dir && expandPath(dir, env), ...options })
      if (json) return terminal.json(drift)
      if (drift.patch !== undefined) {
        printPatch(terminal, drift.patch, drift.changed)
        for (const unknown of drift.unknown) terminal.note(unknownLine(unknown))
        return
      }
      const lines = renderDrift(terminal, drift, Number.POSITIVE_INFINITY)
      const since = `checkpoint ${terminal.paint('cyan', drift.checkpoint)}`
      terminal.print(
        lines.length > 0 ? [`Since ${since}:`, ...lines].join('\n') : `Nothing has changed since ${since}.`,
      )
    })
}

/** A pipe or a file gets the exact bytes, which `git apply` needs. */
function printPatch(terminal: Terminal, patch: string, changed: FileChange[]): void {
  if (patch) terminal.print(process.stdout.isTTY ? renderPatch(terminal.paint, patch, changed) : patch.slice(0, -1))
}
