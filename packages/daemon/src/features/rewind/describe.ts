import { count } from '@handshake/core/count'
import type { HeadMove } from './head.ts'
import type { Rewinding } from './rewind.ts'

export function rewindWords({ checkpoint, root, undoCheckpoint, changes }: Rewinding): string {
  const paths = count(changes.length, 'path')
  return undoCheckpoint
    ? `Rewound ${root} to ${checkpoint}, changing ${paths}.`
    : `Rewinding ${root} to ${checkpoint} will change ${paths}.`
}

/** What becomes of the branch and of HEAD. */
export function headSteps({ from, to, moved }: HeadMove): [action: string, subject: string][] {
  const short = (commit: string | null): string | undefined => commit?.slice(0, 7)
  const name = ({ branch, head }: HeadMove['to']): string => branch ?? `a detached HEAD at ${short(head)}`
  const fate = (before?: string, after?: string): string =>
    before ? (after ? `from ${before} to ${after}` : `deleted at ${before}`) : `new at ${after}`
  const steps: [string, string][] = []
  if (moved) steps.push(['branch', `${moved.branch}, ${fate(short(moved.from), short(moved.to))}`])
  if (name(from) !== name(to)) steps.push(['switch', `from ${name(from)} to ${name(to)}`])
  return steps
}
