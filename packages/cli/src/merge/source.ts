import { cpSync, existsSync, lstatSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { UsersGit } from '../lanes/users-git.ts'
import { gitCommand, listed, refusal, requireAtRest } from './refusal.ts'

const LARGE = 10_000_000

/** All of a lane's work at one moment. */
export interface Source {
  tip: string
  /** The branch that it is on. */
  branch: string | null
  /** Its files, with what is not committed. */
  tree: string
  /** The paths where that differs from `tip`. */
  uncommitted: string[]
  /** Those of them that `tip` lacks. */
  added: string[]
  /** Its worktree, and the same with an index of ours that holds `tree`. */
  worktree?: { git: UsersGit; staged: UsersGit }
}

export async function readBranch(git: UsersGit, branch: string): Promise<Source> {
  const tip = await git.run('rev-parse', '--verify', `refs/heads/${branch}`)
  return { tip, branch, tree: await git.run('rev-parse', `${tip}^{tree}`), uncommitted: [], added: [] }
}

/** Stages everything that is not ignored, in a copy of the index under `scratch`. */
export async function readWorktree(git: UsersGit, laneBranch: string, scratch: string): Promise<Source> {
  await requireAtRest(git)
  await requireCommittable(git)
  const tip = await git.run('rev-parse', '--verify', 'HEAD')
  await requireBranchIncluded(git, laneBranch, tip)

  const copy = join(scratch, 'index')
  await copyIndex(git, copy)
  const staged = git.with({ GIT_INDEX_FILE: copy })
  await staged.run('add', '--all')
  const tree = await staged.run('write-tree')
  const differing = (...options: string[]): Promise<string[]> =>
    git.records('diff-tree', '-r', '-z', '--name-only', '--no-renames', ...options, tip, tree)
  const [uncommitted, added, head] = await Promise.all([
    differing(),
    differing('--diff-filter=A'),
    git.ask(['symbolic-ref', '--quiet', 'HEAD']),
  ])
  const branch = head.output.replace(/^refs\/heads\//, '') || null
  return { tip, branch, tree, uncommitted, added, worktree: { git, staged } }
}

/** The new files that would burden the repository's history for good. */
export function largeFiles({ worktree, added }: Source): { path: string; bytes: number }[] {
  if (!worktree) return []
  const bytesOf = (path: string): number =>
    lstatSync(join(worktree.git.directory, path), { throwIfNoEntry: false })?.size ?? 0
  return added.map((path) => ({ path, bytes: bytesOf(path) })).filter(({ bytes }) => bytes >= LARGE)
}

/** Gives the index's own path. */
export async function copyIndex(git: UsersGit, copy: string): Promise<string> {
  const index = resolve(git.directory, await git.run('rev-parse', '--git-path', 'index'))
  // By the index's time, git knows which files it cannot judge by theirs.
  if (existsSync(index)) cpSync(index, copy, { preserveTimestamps: true })
  return index
}

/** `git add` would commit conflict markers, and leave the files of an inner repository behind. */
async function requireCommittable(git: UsersGit): Promise<void> {
  const records = await git
    .with({ GIT_OPTIONAL_LOCKS: '0' })
    .records('status', '--porcelain=v2', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=none')
  const matching = (pattern: RegExp): string[] => records.flatMap((record) => pattern.exec(record)?.[1] ?? [])
  const conflicted = matching(/^u (?:\S+ ){9}(.*)$/s)
  if (conflicted.length > 0) {
    throw refusal(
      `${git.directory} has conflicts that are not resolved:${listed(conflicted)}`,
      'Resolve them and `git add` them, then merge again.',
    )
  }
  const inner = [...matching(/^\? (.*)\/$/s), ...matching(/^1 .. S.(?:M.|.U) (?:\S+ ){5}(.*)$/s)]
  if (inner.length === 0) return
  throw refusal(
    `${git.directory} has work in repositories of their own, which a merge would leave behind:${listed(inner)}`,
    "Commit and push a submodule's changes. Have git ignore any other repository, or delete its .git. Then merge again.",
  )
}

/** An agent may go on in a branch of its own making, which is as good while it has the lane's commits. */
async function requireBranchIncluded(git: UsersGit, branch: string, tip: string): Promise<void> {
  const { code } = await git.ask(['merge-base', '--is-ancestor', `refs/heads/${branch}`, tip])
  if (code !== 1) return
  throw refusal(
    `${git.directory} has left the lane's branch ${branch}, whose commits would stay behind.`,
    `Go back with \`${gitCommand(git.directory, 'switch', branch)}\`, or merge that branch there. Then merge again.`,
  )
}
