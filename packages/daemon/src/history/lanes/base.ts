import type { Environment } from '@handshake/core/environment'
import { codeOf } from '@handshake/core/errors'
import type { LaneBase } from '../../model/lane.ts'
import {
  type Branch,
  type Branches,
  currentBranch,
  defaultBranch,
  localBranch,
  mergeBase,
  readBranches,
  text,
} from '../../system/git/branches.ts'
import { missingCommits } from '../../system/git/objects.ts'
import { projectOf, worktreeRoot } from '../../system/git/project.ts'
import { type Git, gitIn } from '../../system/git/run.ts'
import type { Database } from '../../system/store/database.ts'
import { latestSites, type Site } from './site.ts'

/** Where a lane that is started in a directory begins. A branch that exists brings its commits along as the lane's work. */
export async function newBase(
  { db, env }: { db: Database; env: Environment },
  dir: string,
  checkout: { branch: string } | null,
): Promise<LaneBase | null> {
  if (!worktreeRoot(dir)) return null
  try {
    const git = gitIn(dir, { env })
    const [head, branches] = await Promise.all([text(git, 'rev-parse', '--verify', 'HEAD'), readBranches(git)])
    const target = currentBranch(branches)?.name ?? null
    const existing = localBranch(branches, checkout?.branch)
    if (!existing) return { start: head, target }
    const project = projectOf(dir)
    const earlier = latestSites(db).find((site) => site.project === project && site.lane.branch === existing.name)
    if (earlier) return earlier.recorded ?? null
    return { start: (await mergeBase(git, head, existing.id)) ?? existing.id, target }
  } catch (error) {
    // A lane without a worktree needs neither git nor a commit.
    if (codeOf(error)?.startsWith('GIT_')) return null
    throw error
  }
}

/**
 * The branches that a lane's work may be meant for, the likeliest first. Only where the one that it was started from is
 * unknown or gone can there be two: the project's present branch, and its default one.
 */
export function targetsOf({ lane, recorded }: Site, branches: Branches): Branch[] {
  const other = (name: string | null | undefined): Branch[] =>
    name === lane.branch ? [] : [localBranch(branches, name) ?? []].flat()
  const known = other(recorded?.target)
  if (known.length > 0) return known
  return [...new Set([currentBranch(branches), defaultBranch(branches)].flatMap((each) => other(each?.name)))]
}

/** The commit where a lane began. Without a record, its branch's reflog tells, or else the time. */
export async function startOf(git: Git, { lane, recorded }: Site, branches: Branches, tip: string): Promise<string> {
  if (recorded && (await missingCommits(git, [recorded.start])).length === 0) return recorded.start
  const moves = localBranch(branches, lane.branch)
    ? await text(git, 'rev-list', '--walk-reflogs', `refs/heads/${lane.branch}`, '--')
    : ''
  if (moves) return moves.slice(-tip.length)
  const before = `--min-age=${Math.floor(lane.createdAt / 1000)}`
  return (await text(git, 'rev-list', '--first-parent', '--max-count=1', before, tip, '--')) || tip
}

/**
 * What a lane's work is measured against: its start, or the last of the target's commits that it has, if it has been
 * rebased, has merged the target in, or has been merged itself.
 */
export async function baseOf(git: Git, start: string, tip: string, target: Branch | undefined): Promise<string> {
  const [kept, shared] = await Promise.all([mergeBase(git, start, tip), target && mergeBase(git, target.id, tip)])
  if (!shared) return kept ?? start
  // The target no longer has the start, as after an amend. What lies between the two is still not the lane's.
  return kept === start && (await mergeBase(git, shared, start)) === shared ? start : shared
}
