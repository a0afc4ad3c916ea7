import { existsSync, lstatSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { unlessMissing } from '@handshake/core/errors'
import { shellCommand } from '@handshake/core/shell'
import { ignoredAmong, type UsersGit } from '../lanes/users-git.ts'
import { gitCommand, listed, refusal, requireAtRest } from './refusal.ts'

/** With this many, a command line stays short. Git itself refuses any that come after them. */
const MAX_PATHS = 500
/** The path of any change but an unstaged one to a submodule. A merge leaves those alone, and may well leave one behind. */
const IN_THE_WAY = /^(?:1 (?!\.M S)(?:\S+ ){7}|u (?:\S+ ){9})(.*)$/s

export async function commitOf(git: UsersGit, branch: string): Promise<string> {
  const { code, output } = await git.ask(['show-ref', '--verify', '--hash', `refs/heads/${branch}`])
  if (code === 0) return output
  throw refusal(`There is no branch ${branch} in ${git.directory}.`, 'Name one with --into.')
}

/** Git in the worktree that has the branch checked out, which must be at rest and clean. */
export async function openTarget(project: UsersGit, branch: string): Promise<UsersGit> {
  const directory = await project.run('for-each-ref', '--format=%(worktreepath)', `refs/heads/${branch}`)
  if (!directory || !existsSync(directory)) throw await notCheckedOut(project, branch)
  const git = project.with({}, directory)
  await requireAtRest(git)
  const changes = await git
    .with({ GIT_OPTIONAL_LOCKS: '0' })
    .records('status', '--porcelain=v2', '-z', '--no-renames', '--untracked-files=no')
  const dirty = changes.flatMap((record) => IN_THE_WAY.exec(record)?.[1] ?? [])
  if (dirty.length === 0) return git
  throw refusal(
    `${directory} is dirty: ${branch} has uncommitted changes there:${listed(dirty)}`,
    `Commit them, or put them aside with \`${gitCommand(directory, 'stash')}\`. Then merge again.`,
  )
}

async function notCheckedOut(project: UsersGit, branch: string): Promise<Error> {
  // A rebase detaches HEAD.
  await requireAtRest(project)
  const current = await project.run('branch', '--show-current')
  const instead = current ? `, or merge into ${current} with \`${shellCommand(['--into', current])}\`` : ''
  return refusal(
    `The target, ${branch}, is not checked out: ${project.directory} is on ${current || 'a detached HEAD'}.`,
    `Run \`${gitCommand(project.directory, 'switch', branch)}\` and merge again${instead}.`,
  )
}

/** The lane may have lost a rule that kept secrets out, or staged a file in spite of it. */
export async function requireNotIgnored(git: UsersGit, uncommitted: readonly string[]): Promise<void> {
  const ignored = await ignoredAmong(git, uncommitted)
  if (ignored.length === 0) return
  throw refusal(
    `The lane has uncommitted files that git ignores in ${git.directory}:${listed(ignored)}`,
    'In the lane, unstage and ignore those that must stay out, and commit any that should go in. Then merge again.',
  )
}

/** Git would overwrite an ignored file without a word. */
export async function requireRoom(git: UsersGit, added: readonly string[]): Promise<void> {
  const taken = [...new Set(added.flatMap((path) => obstacleTo(git.directory, path) ?? []))].slice(0, MAX_PATHS)
  if (taken.length === 0) return
  const untracked = await git.with({ GIT_LITERAL_PATHSPECS: '1' }).records('ls-files', '-z', '--others', '--', ...taken)
  if (untracked.length === 0) return
  throw refusal(
    `The merge would overwrite untracked or ignored files in ${git.directory}:${listed(untracked)}`,
    "Take any that must stay out of git, such as secrets, out of the lane's commits. Move the others away, then merge again.",
  )
}

/** What is at a path, or a file where it needs a folder. */
function obstacleTo(root: string, path: string, isFolder = false): string | undefined {
  const stats = unlessMissing(() => lstatSync(join(root, path)))
  if (stats) return isFolder && stats.isDirectory() ? undefined : path
  return dirname(path) === '.' ? undefined : obstacleTo(root, dirname(path), true)
}
