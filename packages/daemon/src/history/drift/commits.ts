import { oneLine } from '../../model/text.ts'
import type { Git } from '../../system/git/run.ts'

const MAX_COMMITS = 20
const SUBJECT_LENGTH = 200

export interface Commit {
  id: string
  subject: string
}

export interface Commits {
  /** The newest of those that were made in between. */
  commits: Commit[]
  commitCount: number
  /** Commits that the earlier HEAD had and the later one lacks: after a reset, a rebase or a change of branch. */
  droppedCount: number
}

export const NO_COMMITS: Commits = { commits: [], commitCount: 0, droppedCount: 0 }

/** Uses `rev-list`, because settings such as log.showSignature make `git log` run a program. */
export async function commitsBetween(git: Git, from: string | null, to: string | null): Promise<Commits> {
  if (from === to) return NO_COMMITS
  const revList = async (...args: string[]): Promise<string> =>
    (await git(['rev-list', ...args, '--'])).stdout.toString().trimEnd()
  const only = (head: string, other: string | null): string => (other ? `${other}..${head}` : head)
  const count = async (head: string | null, other: string | null): Promise<number> =>
    head ? Number(await revList('--count', only(head, other))) : 0

  const [commitCount, droppedCount] = await Promise.all([count(to, from), count(from, to)])
  if (!to || commitCount === 0) return { ...NO_COMMITS, droppedCount }
  const listing = await revList('--pretty=oneline', '--encoding=UTF-8', `--max-count=${MAX_COMMITS}`, only(to, from))
  const commits = listing.split('\n').map((line) => ({
    id: line.slice(0, to.length),
    subject: oneLine(line.slice(to.length), SUBJECT_LENGTH),
  }))
  return { commits, commitCount, droppedCount }
}
