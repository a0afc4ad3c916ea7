import type { Drift } from '@handshake/daemon/history/drift/compare'
import { cleanLine } from './clean.ts'
import { commitLine, fileLines, firstOf } from './drift.ts'
import type { Paint } from './terminal.ts'
import { count } from './words.ts'

/** What `merge --json` prints. */
export interface MergeReport extends Pick<Drift, 'commits' | 'changed'> {
  lane: string
  branch: string | null
  target: string
  /** Where the target is checked out. Null when there is nothing to merge. */
  directory: string | null
  /** The paths that are committed on the lane's branch first, with `message`. */
  uncommitted: string[]
  message: string | null
  fastForward: boolean
  warnings: string[]
  dryRun: boolean
  merged: boolean
  /** The target's, once merged. */
  commit: string | null
  /** The command that clears the lane away, once its work is in. */
  next: string | null
}

export function describeMerge(paint: Paint, report: MergeReport, most: number): string {
  const { lane, branch, target, directory, commits, changed, uncommitted, message, fastForward, warnings } = report
  const section = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? [heading, ...firstOf(paint, lines, most).map((line) => `  ${line}`)] : []
  const how = fastForward ? 'as a fast-forward' : 'with a merge commit'
  const place = cleanLine(branch ?? 'its detached HEAD')
  return [
    `Merge ${paint('bold', lane)} into ${paint('bold', cleanLine(target))}, in ${cleanLine(directory ?? '')}, ${how}.`,
    ...section(
      `${count(commits.length, 'commit')}:`,
      commits.map((commit) => commitLine(paint, commit)),
    ),
    ...section(
      `${count(uncommitted.length, 'uncommitted file')}, to be committed on ${place} as "${cleanLine(message ?? '')}":`,
      uncommitted.map(cleanLine),
    ),
    ...section(`${count(changed.length, 'file')} will change:`, fileLines(paint, changed)),
    ...warnings.map((warning) => paint('yellow', `Warning: ${warning}`)),
  ].join('\n')
}
