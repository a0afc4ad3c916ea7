import { mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import { shellCommand } from '@handshake/core/shell'
import type { Api } from '@handshake/daemon/api/operations/index'
import type { Drift } from '@handshake/daemon/history/drift/compare'
import { type UsersGit, usersGit } from '../lanes/users-git.ts'
import { commitsToMerge, filesToChange } from './incoming.ts'
import { listed, refusal } from './refusal.ts'
import { readBranch, readWorktree, type Source } from './source.ts'
import { requireSubmodulesShared } from './submodules.ts'
import { commitOf, openTarget, requireNotIgnored, requireRoom } from './target.ts'
import { tryMerge } from './trial.ts'

export type LaneWork = Api['lane-work']['output']

export interface MergeRequest {
  lane: LaneWork
  into: string | undefined
  env: Environment
  /** A folder that the caller deletes. */
  scratch: string
}

export interface MergePlan extends Pick<Drift, 'commits' | 'changed'> {
  source: Source
  /** In the worktree that has the target checked out. */
  git: UsersGit
  /** The target's commit. */
  head: string
  /** The files that it will have. */
  tree: string
  fastForward: boolean
}

export function targetOf({ lane, into }: Pick<MergeRequest, 'lane' | 'into'>): { branch: string; target: string } {
  const { laneBranch: branch } = lane
  const target = into ?? lane.target
  if (!branch) {
    throw refusal(
      `The lane ${lane.lane} has no branch of its own, so its work is already in ${lane.project}.`,
      `\`${shellCommand(['handshake', 'diff', lane.reference, '--base'])}\` shows it.`,
    )
  }
  if (!target || target === branch)
    throw refusal(`There is no other branch to merge ${branch} into.`, 'Name one with --into.')
  return { branch, target }
}

/** Checks all that a merge needs, and changes nothing. No plan means that the target has all the work. */
export async function planMerge(request: MergeRequest): Promise<MergePlan | undefined> {
  const { lane, env } = request
  const { branch, target } = targetOf(request)
  const scratch = mkdtempSync(join(request.scratch, 'plan-'))
  const project = usersGit(lane.project, env, 'Nothing was changed. Mend that, then merge again.')
  const head = await commitOf(project, target)
  const source = lane.worktree
    ? await readWorktree(project.with({}, lane.worktree), branch, scratch)
    : await readBranch(project, branch)
  const commits = await commitsToMerge(project, head, source.tip)
  const isSquashed = lane.merged && target === lane.target
  if (source.uncommitted.length === 0 && (commits.length === 0 || isSquashed)) return undefined

  const git = await openTarget(project, target)
  const base = (await git.ask(['merge-base', head, source.tip])).output
  if (!base) throw refusal(`${branch} and ${target} share no history.`, 'Name another branch with --into.')
  // Before a conflict, whose remedy is to commit everything.
  await requireNotIgnored(git, source.added)
  const trial = base === head ? source : await tryMerge(git, head, source, scratch)
  if ('conflicts' in trial) {
    const message = `The work of ${lane.lane} conflicts with ${target} in:${listed(trial.conflicts)}`
    throw refusal(message, catchUp(lane, source, 'merge', target), 'MERGE_CONFLICT')
  }

  const ff = await fastForwardSetting(git)
  if (ff === 'only' && base !== head)
    throw refusal(`${target} has moved on, and your merge.ff is "only".`, catchUp(lane, source, 'rebase', target))
  const fastForward = base === head && ff !== 'false'
  const changed = await filesToChange(git, head, trial.tree)
  await requireSubmodulesShared(git, source, base)
  await requireRoom(
    git,
    changed.flatMap(({ path, change }) => (change === 'added' ? path : [])),
  )
  if (!fastForward || source.uncommitted.length > 0) await requireIdentity(git)
  return { source, git, head, tree: trial.tree, fastForward, commits, changed }
}

export function isSamePlan(one: MergePlan, other: MergePlan | undefined): other is MergePlan {
  const essence = ({ head, git, source }: MergePlan): string => [head, git.directory, source.tip, source.tree].join()
  return other !== undefined && essence(one) === essence(other)
}

async function fastForwardSetting(git: UsersGit): Promise<string> {
  const asFlag = await git.ask(['config', '--type=bool', 'merge.ff'])
  return asFlag.code === 0 ? asFlag.output : (await git.ask(['config', 'merge.ff'])).output
}

async function requireIdentity(git: UsersGit): Promise<void> {
  const answers = await Promise.all(['AUTHOR', 'COMMITTER'].map((role) => git.ask(['var', `GIT_${role}_IDENT`])))
  if (answers.every(({ code }) => code === 0)) return
  throw refusal(
    'The merge needs a commit, and git does not know who you are.',
    'Set user.name and user.email with `git config`, then merge again.',
  )
}

/** How to bring the target into the lane, where the agent or the user can resolve what conflicts. */
function catchUp(lane: LaneWork, { uncommitted }: Source, how: 'merge' | 'rebase', target: string): string {
  const commands = [
    lane.worktree ? ['cd', lane.worktree] : ['cd', lane.project],
    ...(lane.worktree ? [] : [['git', 'switch', lane.laneBranch ?? '']]),
    ...(uncommitted.length > 0
      ? [
          ['git', 'add', '--all'],
          ['git', 'commit', '-m', restMessage(lane)],
        ]
      : []),
    ['git', how, target],
  ]
  const back = lane.worktree ? '' : `, switch back to ${target}`
  return [
    `Bring ${target} into the lane first:`,
    ...commands.map((command) => `  ${shellCommand(command)}`),
    `Resolve and commit what conflicts there${back}, then run \`${shellCommand(['handshake', 'merge', lane.reference])}\` again.`,
  ].join('\n')
}

/** For the commit of what the lane left uncommitted. */
export function restMessage({ lane }: LaneWork): string {
  return `Finish ${lane}`
}
