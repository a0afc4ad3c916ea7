import { shellCommand } from '@handshake/core/shell'
import { ObjectId } from '../../model/identity.ts'
import type { Snapshot } from '../../model/snapshot.ts'
import { oneLine } from '../../model/text.ts'
import { missingCommits } from '../../system/git/objects.ts'
import { refusal } from '../../system/git/refusal.ts'
import type { Repository } from '../../system/git/repository.ts'
import type { Git } from '../../system/git/run.ts'
import type { BranchMove } from '../../system/store/head-moves.ts'

const HEADS = 'refs/heads/'
const NAME_LENGTH = 200
const ELSEWHERE = 'use --worktree PATH in place of --apply'

export type Position = Pick<Snapshot, 'branch' | 'head'>

export interface HeadMove {
  from: Position
  to: Position
  /** The branch that is created, moved or deleted on the way. */
  moved: BranchMove | null
}

interface Branch {
  tip: string
  /** Where it is checked out. Empty if nowhere. */
  worktree: string
}

/** A commit that did not come with a session was on one of the other machine's remotes. */
export async function requireFetched(git: Git, snapshot: Snapshot): Promise<void> {
  const head = ObjectId.safeParse(snapshot.head).data
  if (!head || (await missingCommits(git, [head])).length === 0) return
  throw refusal(
    `the session's files build on ${head.slice(0, 12)}, which this repository does not have.`,
    'Run `git fetch --all` there first. If that does not bring it, push it with git from the other machine.',
  )
}

/** The way onto a snapshot's branch and commit, or a refusal where that could leave a commit behind. */
export async function planCheckout({ root, git }: Repository, present: Snapshot, target: Snapshot): Promise<HeadMove> {
  refuseMidway(present, target)
  const { branch, head } = target
  if (head === null && present.head !== null) {
    throw refusal('the session worked in a repository without commits, and this one has some.', 'Leave out --apply.')
  }
  if (present.branch === null && present.head && (await countCommits(git, present.head, [head, '--glob=refs/*'])) > 0) {
    throw refusal('HEAD is detached on commits that no branch has.', 'Keep them with `git branch NAME` first.')
  }
  if (branch === null) return moveOf(present, target, null)

  const branches = await branchesOf(git)
  await requireUsableName(git, branch, [...branches.keys()])
  const local = branches.get(branch)
  if (local?.worktree && present.branch !== branch) {
    throw refusal(
      `the branch ${branch} is checked out in ${local.worktree}, not in ${root}.`,
      `Pass ${shellCommand(['--dir', local.worktree])}, or switch that worktree to another branch.`,
    )
  }
  if (local && (await countCommits(git, local.tip, [head])) > 0) {
    const aside = `set yours aside with \`${shellCommand(['git', 'branch', '-m', branch, `${branch}-here`])}\``
    throw head && (await countCommits(git, head, [local.tip])) > 0
      ? refusal(`the branch ${branch} here and the session's have diverged.`, `Either ${aside}, or ${ELSEWHERE}.`)
      : refusal(
          `the branch ${branch} here is ahead of the session's.`,
          `Leave out --apply to carry on with what is here. For the session's files, ${aside}, or ${ELSEWHERE}.`,
        )
  }
  return moveOf(present, target, { branch, from: local?.tip ?? null, to: head })
}

/**
 * The way back to where HEAD was when an undo checkpoint was saved. A branch that has gained commits since stays where
 * it is, and so does HEAD if its own branch is no longer as it was.
 */
export async function planWayBack(
  { git }: Repository,
  present: Snapshot,
  saved: Snapshot,
  moved: BranchMove | null,
): Promise<HeadMove | undefined> {
  if (present.operation) return undefined
  if (present.branch === null && present.head && (await countCommits(git, present.head, ['--glob=refs/*'])) > 0)
    return undefined
  const branches = await branchesOf(git)
  const tipOf = (branch: string): string | null => branches.get(branch)?.tip ?? null
  const isFree = (branch: string): boolean => branch === present.branch || !branches.get(branch)?.worktree
  const back =
    moved && isFree(moved.branch) && tipOf(moved.branch) === moved.to
      ? { branch: moved.branch, from: moved.to, to: moved.from }
      : null
  const { branch, head } = saved
  const isThere = branch === null || (isFree(branch) && (back?.branch === branch ? back.to : tipOf(branch)) === head)
  return isThere ? moveOf(present, saved, back) : undefined
}

export function isStill({ from, to, moved }: HeadMove): boolean {
  return moved === null && from.branch === to.branch && from.head === to.head
}

/** Changes refs only. Git refuses a branch that is no longer where it was when the move was planned. */
export async function moveHead(git: Git, { from, to, moved }: HeadMove): Promise<void> {
  const reason = ['-m', 'handshake']
  const update = ['update-ref', '--no-deref', ...reason]
  if (moved?.to) await git([...update, HEADS + moved.branch, moved.to, moved.from ?? ''])
  if (to.branch === null) await git([...update, 'HEAD', to.head ?? ''])
  else if (to.branch !== from.branch) await git(['symbolic-ref', ...reason, 'HEAD', HEADS + to.branch])
  if (moved?.from && !moved.to) await git([...update, '-d', HEADS + moved.branch, moved.from])
}

function moveOf(from: Position, to: Position, moved: BranchMove | null): HeadMove {
  return {
    from: { branch: from.branch, head: from.head },
    to: { branch: to.branch, head: to.head },
    moved: moved?.from === moved?.to ? null : moved,
  }
}

function refuseMidway(present: Snapshot, target: Snapshot): void {
  if (present.operation) throw refusal(`a git ${present.operation} is in progress here.`, 'Finish or abort it first.')
  if (!target.operation) return
  throw refusal(
    `the session's files were saved in the middle of a git ${target.operation}, which cannot be resumed here.`,
    `Finish or abort it there and send the session again. For the files alone, ${ELSEWHERE}.`,
  )
}

/** The name may come from anyone. */
async function requireUsableName(git: Git, name: string, taken: readonly string[]): Promise<void> {
  const isPlain = name.isWellFormed() && !/^-|^refs\/|^(?:HEAD|@)$|\p{Cc}/u.test(name) && name.length <= NAME_LENGTH
  const checked = isPlain && (await git(['check-ref-format', '--normalize', HEADS + name], { alsoAccept: 1 }))
  if (!checked || checked.stdout.toString() !== `${HEADS}${name}\n`) {
    const shown = JSON.stringify(oneLine(name, NAME_LENGTH))
    throw refusal(`${shown} cannot be the name of a branch.`, `To look at the work, ${ELSEWHERE}.`)
  }
  const clash = taken.find((other) => other.startsWith(`${name}/`) || name.startsWith(`${other}/`))
  if (clash) throw refusal(`git cannot have a branch ${name} beside ${clash}.`, `Rename ${clash}, or ${ELSEWHERE}.`)
}

async function branchesOf(git: Git): Promise<Map<string, Branch>> {
  const { stdout } = await git(['for-each-ref', '--format=%(objectname) %(refname:lstrip=2) %(worktreepath)%00', HEADS])
  const records = stdout.toString().matchAll(/(\w+) ([^ ]+) ([^\0]*)\0\n/g)
  return new Map(Array.from(records, ([, tip = '', name = '', worktree = '']) => [name, { tip, worktree }]))
}

/** Those that a commit has and the others lack. */
async function countCommits(git: Git, commit: string, others: readonly (string | null)[]): Promise<number> {
  const { stdout } = await git(['rev-list', '--count', commit, '--not', ...others.flatMap((each) => each ?? []), '--'])
  return Number(stdout.toString())
}
