import { expandPath } from '@handshake/core/environment'
import type { Api } from '@handshake/daemon/api/operations/index'
import type { Drift, FileChange } from '@handshake/daemon/history/drift/compare'
import { Option } from 'commander'
import { OPTIONAL_SESSION_HELP } from '../arguments.ts'
import type { Register } from '../cli.ts'
import { cleanLine } from '../terminal/clean.ts'
import { renderDrift, renderPatch, unknownLine } from '../terminal/drift.ts'
import { mergeLine, overlapLine } from '../terminal/lane-work.ts'
import type { Terminal } from '../terminal/terminal.ts'

export const diff: Register = (program, { connect, cwd, env, terminal }) => {
  program
    .command('diff')
    .description("show how the working tree has drifted from a checkpoint, or all of a lane's work")
    .argument('[session]', OPTIONAL_SESSION_HELP)
    .option('--at <checkpoint>', "an id, its prefix or a title (default: the session's latest)")
    .option('--dir <directory>', 'the worktree to look at, if not the one where the checkpoint was taken')
    .addOption(
      new Option('--base', "show all of a lane's work, committed or not, against where it began").conflicts([
        'at',
        'dir',
      ]),
    )
    .option('-p, --patch', 'print a patch from the checkpoint, or the base, to now')
    .option('--json', 'print JSON')
    .action(async (session, { json, dir, base, at, patch }) => {
      const client = await connect()
      const drift = base
        ? await client.get('lane-diff', { session, cwd, patch, fresh: true })
        : await client.get('diff', { session, cwd, dir: dir && expandPath(dir, env), at, patch })
      if (json) return terminal.json(drift)
      if (drift.patch !== undefined) {
        printPatch(terminal, drift.patch, drift.changed)
        for (const unknown of drift.unknown) terminal.note(unknownLine(unknown))
        return
      }
      if (!('checkpoint' in drift)) return printLaneDiff(terminal, drift)
      printSince(terminal, `checkpoint ${terminal.paint('cyan', drift.checkpoint)}`, drift)
    })
}

function printSince(terminal: Terminal, since: string, drift: Drift): void {
  const lines = renderDrift(terminal, drift, Number.POSITIVE_INFINITY)
  terminal.print(lines.length > 0 ? [`Since ${since}:`, ...lines].join('\n') : `Nothing has changed since ${since}.`)
}

function printLaneDiff(terminal: Terminal, diff: Api['lane-diff']['output']): void {
  const { lane, reference, base, target, laneBranch, merged, unmerged, overlaps } = diff
  const { print, paint } = terminal
  const isMerged = merged && target !== null
  if (!isMerged || diff.changed.length > 0)
    printSince(
      terminal,
      `${lane}'s base, ${paint('cyan', base.slice(0, 7))}${target ? ` on ${cleanLine(target)}` : ''}`,
      diff,
    )
  if (isMerged) print(`All the work of ${lane} is in ${cleanLine(target)}.`)
  if (!laneBranch) print(`${lane} has no worktree of its own, so this is everyone's work in ${cleanLine(diff.root)}.`)
  for (const overlap of overlaps) print(paint('yellow', `Warning: ${overlapLine(lane, overlap)}`))
  if (unmerged) print(mergeLine(paint, reference))
}

/** A pipe or a file gets the exact bytes, which `git apply` needs. */
function printPatch(terminal: Terminal, patch: string, changed: FileChange[]): void {
  if (patch) terminal.print(process.stdout.isTTY ? renderPatch(terminal.paint, patch, changed) : patch.slice(0, -1))
}
