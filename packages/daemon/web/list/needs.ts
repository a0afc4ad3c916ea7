import { sharedFiles, unmergedAmounts } from '../../src/history/lanes/describe.ts'
import type { Overlap, Unmerged } from '../../src/history/lanes/progress.ts'
import { isAtLimit } from '../../src/model/status.ts'
import type { Output } from '../data/api.ts'
import { hasPassed } from '../data/limits.ts'

export type Work = Output<'status'>[number]

/** In the order in which they are listed. */
const KINDS = ['at a limit', 'failed', 'waiting', 'to review', 'to merge', 'overlapping'] as const

const WAITS = new Map([
  ['permission', 'Needs a permission'],
  ['question', 'Needs an answer'],
  ['retry', 'Retrying its provider'],
])

export interface Need {
  work: Work
  kind: (typeof KINDS)[number]
  /** What it wants of the user, or what happened. */
  why: string
}

/** Those of the live work that need the user. Within a kind they keep their order, which is the longest waiting first. */
export function needsOf(live: readonly Work[], now: number): Need[] {
  return live.flatMap((work) => needOf(work, now) ?? []).sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind))
}

function needOf(work: Work, now: number): Need | undefined {
  const { urgency, statusReason: reason, resetsAt, unmerged, overlaps } = work
  if (isAtLimit(work))
    return {
      work,
      kind: 'at a limit',
      why: `Stopped at a usage limit${hasPassed(resetsAt, now) ? ' that has reset' : ''}`,
    }
  if (urgency === 'error') return { work, kind: 'failed', why: reason ? `Failed: ${reason}` : 'Its last turn failed' }
  if (urgency === 'blocked' || urgency === 'waiting')
    return {
      work,
      kind: 'waiting',
      why: reason ? (WAITS.get(reason) ?? reason.charAt(0).toUpperCase() + reason.slice(1)) : 'Waiting for you',
    }
  if (urgency === 'review') return { work, kind: 'to review', why: 'Ready for review' }
  if (urgency === 'stopped' && unmerged) return { work, kind: 'to merge', why: unmergedWords(unmerged) }
  return overlaps.length > 0 ? { work, kind: 'overlapping', why: 'May conflict with another lane' } : undefined
}

function unmergedWords(unmerged: Unmerged): string {
  return `${unmergedAmounts(unmerged)} to merge${unmerged.target ? ` into ${unmerged.target}` : ''}`
}

export function overlapWords(overlap: Overlap): string {
  return `The lane ${overlap.lane} also changes ${sharedFiles(overlap)}`
}

/** So many of them, taken from each kind in turn, so that forty of one do not hide the only one of another. */
export function foremost(needs: readonly Need[], count: number): Need[] {
  const placeInKind = (need: Need): number => needs.indexOf(need) - needs.findIndex(({ kind }) => kind === need.kind)
  const taken = needs.toSorted((a, b) => placeInKind(a) - placeInKind(b)).slice(0, count)
  return needs.filter((need) => taken.includes(need))
}

/** Such as "1 at a limit, 38 waiting". */
export function tally(needs: readonly Need[]): string {
  return KINDS.map((kind) => ({ kind, count: needs.filter((need) => need.kind === kind).length }))
    .flatMap(({ kind, count }) => (count > 0 ? `${count} ${kind}` : []))
    .join(', ')
}
