import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { messageOf } from '@handshake/core/errors'
import { shellCommand } from '@handshake/core/shell'
import { sizeWords } from '@handshake/core/size'
import { InvalidArgumentError } from 'commander'
import { LANE_HELP } from '../arguments.ts'
import type { Register } from '../cli.ts'
import { applyMerge, changedMeanwhile } from '../merge/apply.ts'
import { isSamePlan, type LaneWork, type MergePlan, planMerge, restMessage, targetOf } from '../merge/plan.ts'
import { largeFiles } from '../merge/source.ts'
import { clean, cleanLine } from '../terminal/clean.ts'
import { confirm } from '../terminal/confirm.ts'
import { overlapLine } from '../terminal/lane-work.ts'
import { describeMerge, type MergeReport } from '../terminal/merged.ts'
import type { Terminal } from '../terminal/terminal.ts'

const LINES_SHOWN = 20

export const merge: Register = (program, { connect, env, terminal }) => {
  program
    .command('merge')
    .description("bring all of a lane's work into the branch that it began from, after a preview")
    .argument('<session...>', LANE_HELP)
    .option('--into <branch>', 'another branch to merge into')
    .option('-m, --message <text>', 'for the commit of what the lane left uncommitted', notBlank)
    .option('-y, --yes', 'do not ask')
    .option('--dry-run', 'only show what would be merged')
    .option('--json', 'print JSON')
    .action(async (words, { into, message: given, yes, dryRun = false, json }) => {
      const client = await connect()
      const lane = await client.get('lane-work', { session: words.join(' '), fresh: true })
      const { target } = targetOf({ lane, into })
      const message = given ?? restMessage(lane)
      const scratch = mkdtempSync(join(tmpdir(), 'handshake-merge-'))
      try {
        const request = { lane, into, env, scratch }
        const previewed = await planMerge(request)
        const preview = reportOf(lane, previewed, { target, message, dryRun })
        if (!previewed) return json ? terminal.json(preview) : printEnd(terminal, preview)
        const describe = (most: number): string => describeMerge(terminal.paint, preview, most)
        if (dryRun) return json ? terminal.json(preview) : terminal.print(describe(Number.POSITIVE_INFINITY))

        if (!yes) terminal.note(describe(LINES_SHOWN))
        else if (!json) terminal.print(describe(LINES_SHOWN))
        if (!(await confirm(terminal, 'Merge?', yes))) return terminal.note('Nothing was changed.')
        const plan = yes ? previewed : await planMerge(request)
        if (!isSamePlan(previewed, plan)) throw changedMeanwhile()

        const commit = await applyMerge(plan, message, scratch)
        await client
          .post('lane-merged', { session: lane.id, target, commit })
          .catch((error) => terminal.note(`The merge is not in the lane's journal: ${clean(messageOf(error))}`))
        const report = { ...preview, merged: true, commit, next: nextStep(lane) }
        return json ? terminal.json(report) : printEnd(terminal, report)
      } finally {
        rmSync(scratch, { recursive: true, force: true })
      }
    })
}

function notBlank(text: string): string {
  if (text.trim()) return text
  throw new InvalidArgumentError('Give some words.')
}

function reportOf(
  lane: LaneWork,
  plan: MergePlan | undefined,
  { target, message, dryRun }: { target: string; message: string; dryRun: boolean },
): MergeReport {
  const uncommitted = plan?.source.uncommitted ?? []
  const working = `The agent of ${lane.lane} is still working. What it does from now on will need another merge.`
  const large = (plan ? largeFiles(plan.source) : []).map(
    ({ path, bytes }) =>
      `${cleanLine(path)} is ${sizeWords(bytes)}. To keep it out of the history, have git ignore it.`,
  )
  return {
    lane: lane.lane,
    branch: plan ? plan.source.branch : lane.laneBranch,
    target,
    directory: plan?.git.directory ?? null,
    commits: plan?.commits ?? [],
    uncommitted,
    message: uncommitted.length > 0 ? message : null,
    changed: plan?.changed ?? [],
    fastForward: plan?.fastForward ?? false,
    warnings: [
      ...(lane.working ? [working] : []),
      ...large,
      ...lane.overlaps.map((each) => overlapLine(lane.lane, each)),
    ],
    dryRun,
    merged: false,
    commit: null,
    next: plan ? null : nextStep(lane),
  }
}

function nextStep({ reference, worktree, ended, working }: LaneWork): string | null {
  if (working || (ended && !worktree)) return null
  return shellCommand(['handshake', 'kill', reference, ...(worktree ? ['--remove-worktree'] : [])])
}

function printEnd({ print, paint }: Terminal, { lane, target, commit, next }: MergeReport): void {
  print(
    commit
      ? `Merged ${paint('bold', lane)} into ${cleanLine(target)}, which is now at ${paint('cyan', commit.slice(0, 7))}.`
      : `Nothing to merge: ${lane} has no work that ${cleanLine(target)} lacks.`,
  )
  if (next) print(`To clear the lane away: ${paint('cyan', next)}`)
}
