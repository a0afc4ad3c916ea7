import type { Environment } from '@handshake/core/environment'
import { type Commit, commitsBetween } from '../history/drift/commits.ts'
import { defaultBranch, readBranches, text } from '../system/git/branches.ts'
import { openRepository } from '../system/git/repository.ts'

const TIMEOUT_MS = 5000
const FILES_IN_STAT = 40

/** What a worktree holds now beyond its repository's default branch. */
export interface BranchWork {
  /** As `git diff --stat HEAD` prints it. */
  diffStat: string
  defaultBranch: string | null
  /** The newest of those since it diverged. */
  commits: Commit[]
  commitCount: number
}

export const NO_BRANCH_WORK: BranchWork = { diffStat: '', defaultBranch: null, commits: [], commitCount: 0 }

export async function branchWorkIn(cwd: string, env: Environment): Promise<BranchWork> {
  const { git } = await openRepository(cwd, { env, timeoutMs: TIMEOUT_MS })
  const [head, base] = await Promise.all([
    text(git, 'rev-parse', '--verify', 'HEAD'),
    readBranches(git).then(defaultBranch),
  ])
  const [diffStat, { commits, commitCount }] = await Promise.all([
    // `git diff` would refresh the user's index.
    text(git, 'diff-index', '-M', `--stat=100,70,${FILES_IN_STAT}`, '--ignore-submodules=dirty', 'HEAD', '--'),
    commitsBetween(git, base?.id ?? head, head),
  ])
  return { diffStat, defaultBranch: base?.name ?? null, commits, commitCount }
}
