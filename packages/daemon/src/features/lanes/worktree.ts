import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import { shellCommand } from '@handshake/core/shell'
import { deleteIfEmpty } from '@handshake/core/user-file'
import { oneLine } from '../../model/text.ts'
import { text } from '../../system/git/branches.ts'
import { projectOf } from '../../system/git/project.ts'
import { openRepository } from '../../system/git/repository.ts'
import { type Git, gitIn } from '../../system/git/run.ts'
import type { Database } from '../../system/store/database.ts'
import { liveLanes } from '../../system/store/lanes.ts'

const REMOVAL_TIMEOUT = 300_000

export interface Checkout {
  /** The worktree whose HEAD a new branch starts from. */
  source: string
  path: string
  branch: string
  /** What has to be made. An ended lane may have left its worktree, or only its branch. */
  missing: 'branch' | 'worktree' | 'nothing'
}

/** Lanes' worktrees lie beside the repository, where its tools do not come across them. */
export async function planCheckout(
  { db, env }: { db: Database; env: Environment },
  dir: string,
  branch: string,
  isNew: boolean,
): Promise<Checkout> {
  const { root: source, git } = await openRepository(dir, { env })
  await requireBranchName(git, branch)
  const path = join(`${projectOf(source)}.worktrees`, branch.replaceAll('/', '-'))
  const exists = await resolves(git, `refs/heads/${branch}`)

  if (isNew && exists) {
    const carryOn = shellCommand(['--worktree', branch])
    throw refusal(
      `The branch ${branch} already exists.`,
      `Give another name, or carry it on with \`${carryOn}\` alone.`,
    )
  }
  if (!isNew && !exists) throw refusal(`There is no branch ${branch}.`, 'Add -b to make it.')
  if (isNew && !(await resolves(git, 'HEAD')))
    throw refusal(`${source} has no commits yet, and a worktree needs one.`, 'Make a first commit.')

  const holder = liveLanes(db).find(({ worktree }) => worktree === path)
  if (holder) throw refusal(`The lane ${holder.name} works in ${path}.`, 'Give another --worktree.')
  if (!existsSync(path)) return { source, path, branch, missing: isNew ? 'branch' : 'worktree' }

  const { stdout } = await git(['for-each-ref', '--format=%(worktreepath)', `refs/heads/${branch}`])
  if (stdout.toString() === `${path}\n`) return { source, path, branch, missing: 'nothing' }
  throw refusal(`${path} already exists.`, 'Move it away, or give another name.')
}

/** Refuses a worktree that holds work which its removal would lose. Filters stay on, as they were for the checkout. */
export async function requireClean({ env }: { env: Environment }, path: string, lane: string): Promise<void> {
  const git = gitIn(path, { env })
  const keep = 'or leave out --remove-worktree.'
  const changes = await git(['status', '--porcelain', '--untracked-files=normal', '--ignore-submodules=none'])
  if (changes.stdout.length > 0)
    throw refusal(
      `${path} is dirty: it has uncommitted changes.`,
      `Bring them in with \`${shellCommand(['handshake', 'merge', lane])}\`, commit or discard them, ${keep}`,
    )
  const holders = await git(['for-each-ref', '--count=1', '--contains=HEAD'])
  if (holders.stdout.length === 0)
    throw refusal(`${path} has commits that are on no branch.`, `Make a branch for them, ${keep}`)
  if (existsSync(resolve(path, await text(git, 'rev-parse', '--git-path', 'modules')))) {
    const force = shellCommand(['git', '-C', projectOf(path), 'worktree', 'remove', '--force', path])
    throw refusal(
      `${path} has its own clones of submodules, which git removes only by force.`,
      `Leave out --remove-worktree. Once their commits are pushed, run \`${force}\`.`,
    )
  }
}

export async function removeWorktree({ env }: { env: Environment }, project: string, path: string): Promise<void> {
  await gitIn(project, { env, timeoutMs: REMOVAL_TIMEOUT })(['worktree', 'remove', '--', path])
  deleteIfEmpty(dirname(path))
}

async function requireBranchName(git: Git, branch: string): Promise<void> {
  const { stdout } = await git(['check-ref-format', '--normalize', `refs/heads/${branch}`], { alsoAccept: 1 })
  if (stdout.toString() === `refs/heads/${branch}\n` && !/^-|^(HEAD|@)$/.test(branch)) return
  throw new HandshakeError(
    'INVALID_REQUEST',
    `"${oneLine(branch, 100)}" cannot name a git branch.`,
    'Give a name such as feat/login.',
  )
}

async function resolves(git: Git, ref: string): Promise<boolean> {
  const { stdout } = await git(['rev-parse', '--verify', '--quiet', ref], { alsoAccept: 1 })
  return stdout.length > 0
}

function refusal(message: string, remedy: string): HandshakeError {
  return new HandshakeError('LANE_REFUSED', message, remedy)
}
