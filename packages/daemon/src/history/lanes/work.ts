import type { Environment } from '@handshake/core/environment'
import { type Branch, type Branches, localBranch, mergeBase, readBranches, text } from '../../system/git/branches.ts'
import { type Answers, type Git, gitIn } from '../../system/git/run.ts'
import { readStatus } from '../../system/git/status.ts'
import { isAbsorbed, pathsBetween } from './absorbed.ts'
import { baseOf, startOf, targetsOf } from './base.ts'
import type { Site } from './site.ts'

const MAX_UNTRACKED = 10_000

/** What a lane has done, by path. */
export interface Work {
  /** Its worktree's HEAD, or else its branch's commit. */
  tip: string
  branch: string | null
  target: Branch | undefined
  committed: Committed
  uncommitted: string[]
}

export interface Committed {
  /** The commits that this follows from. While they stay, so does this. */
  key: string
  base: string
  /** Those that the target lacks. */
  count: number
  paths: string[]
  /** It has made commits, and none of them is still to be merged. */
  isMerged: boolean
}

export interface WorkOptions {
  env: Environment
  answers?: Answers
}

interface Repository {
  git: Git
  site: Site
  branches: Branches
  targets: readonly Branch[]
}

/** Nothing when neither its worktree nor its branch is left. It only reads, and reuses what still holds of `earlier`. */
export async function readWork(site: Site, options: WorkOptions, earlier?: Work): Promise<Work | undefined> {
  const { lane, project, directory } = site
  const git = gitIn(project, options)
  const [branches, status] = await Promise.all([
    readBranches(git),
    // Filters stay on, as they were for the checkout. Without them every file that one has smudged may look changed.
    directory ? readStatus(gitIn(directory, options), MAX_UNTRACKED) : undefined,
  ])
  const onBranch = localBranch(branches, lane.branch)?.id
  const tip = status ? status.head : onBranch
  if (!tip) return undefined

  const targets = lane.worktree ? targetsOf(site, branches) : []
  const key = [tip, onBranch, ...targets.map(({ id }) => id)].join(' ')
  const isOver = !directory && earlier?.tip === tip && earlier.committed.count === 0
  const holds = isOver || earlier?.committed.key === key
  return {
    tip,
    branch: status ? status.branch : lane.branch,
    target: targets[0],
    committed:
      earlier && holds ? earlier.committed : { key, ...(await allCommitted({ git, site, branches, targets }, tip)) },
    uncommitted: status?.entries.map(({ path }) => path) ?? [],
  }
}

/** A worktree may have left the lane's branch, as in a rebase or a look at an old commit. What is there still counts. */
async function allCommitted(repository: Repository, tip: string): Promise<Omit<Committed, 'key'>> {
  const { git, site, branches } = repository
  const own = await committedOf(repository, tip)
  const left = localBranch(branches, site.lane.branch)?.id
  if (own.count > 0 || !left || (await mergeBase(git, left, tip)) === left) return own
  const behind = await committedOf(repository, left)
  return behind.count > 0 ? { ...behind, base: own.base } : own
}

async function committedOf({ git, site, branches, targets }: Repository, tip: string): Promise<Omit<Committed, 'key'>> {
  const start = await startOf(git, site, branches, tip)
  const base = await baseOf(git, start, tip, targets[0])
  const paths = await pathsBetween(git, base, tip)
  const verdicts = await Promise.all(targets.map(({ id }) => isAbsorbed(git, { base, tip, paths }, id)))
  if (base === tip || verdicts.includes(true)) return { base, count: 0, paths: [], isMerged: tip !== start }
  return {
    base,
    count: Number(await text(git, 'rev-list', '--count', `${base}..${tip}`, '--')),
    paths,
    isMerged: false,
  }
}

/** Every path that it has changed and that its target is still to get. */
export function unmergedPaths({ committed, uncommitted }: Work): string[] {
  return [...new Set([...committed.paths, ...uncommitted])].sort()
}
