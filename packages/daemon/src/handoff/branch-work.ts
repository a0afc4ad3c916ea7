import type { Environment } from '@handshake/core/environment'
import { type Commit, commitsBetween } from '../history/drift/commits.ts'
import { openRepository } from '../system/git/repository.ts'
import type { Git } from '../system/git/run.ts'

const TIMEOUT_MS = 5000
const FILES_IN_STAT = 40
const USUAL_DEFAULTS = [
  'refs/heads/main',
  'refs/heads/master',
  'refs/remotes/origin/main',
  'refs/remotes/origin/master',
  'refs/heads/trunk',
]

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
  const [head, base] = await Promise.all([text(git, 'rev-parse', '--verify', 'HEAD'), defaultBranch(git)])
  const [diffStat, { commits, commitCount }] = await Promise.all([
    // `git diff` would refresh the user's index.
    text(git, 'diff-index', '-M', `--stat=100,70,${FILES_IN_STAT}`, '--ignore-submodules=dirty', 'HEAD', '--'),
    commitsBetween(git, base?.id ?? head, head),
  ])
  return { diffStat, defaultBranch: base?.name ?? null, commits, commitCount }
}

async function text(git: Git, ...args: string[]): Promise<string> {
  return (await git(args)).stdout.toString().trimEnd()
}

/** The local twin of the remote's default branch, or else the usual names. */
async function defaultBranch(git: Git): Promise<{ name: string; id: string } | undefined> {
  const listing = await text(
    git,
    'for-each-ref',
    '--format=%(refname) %(objectname) %(symref)',
    'refs/heads',
    'refs/remotes/origin',
  )
  const refs = new Map(
    listing
      .split('\n')
      .map((line) => line.split(' '))
      .map(([name, id = '', target]) => [name, { id, target }]),
  )
  const remote = refs.get('refs/remotes/origin/HEAD')?.target ?? ''
  const name = [remote.replace('refs/remotes/origin/', 'refs/heads/'), remote, ...USUAL_DEFAULTS].find(
    (each) => each && refs.has(each),
  )
  return name ? { name: name.replace(/^refs\/\w+\//, ''), id: refs.get(name)?.id ?? '' } : undefined
}
