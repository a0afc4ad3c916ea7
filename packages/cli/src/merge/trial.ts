import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import type { UsersGit } from '../lanes/users-git.ts'
import type { Source } from './source.ts'

/** For a commit that no branch ever has. */
const NOBODY = {
  GIT_AUTHOR_NAME: 'Handshake',
  GIT_AUTHOR_EMAIL: 'handshake@localhost',
  GIT_COMMITTER_NAME: 'Handshake',
  GIT_COMMITTER_EMAIL: 'handshake@localhost',
}

export type Trial = { tree: string } | { conflicts: string[] }

/** What a merge would give. It writes objects, and nothing that refers to them. */
export async function tryMerge(git: UsersGit, head: string, { tip, tree }: Source, scratch: string): Promise<Trial> {
  const whole = await git.with(NOBODY).run('commit-tree', '--no-gpg-sign', '-p', tip, '-m', 'Trial', tree)
  const { code, output } = await git.ask([
    'merge-tree',
    '--write-tree',
    '-z',
    '--name-only',
    '--no-messages',
    head,
    whole,
  ])
  const [merged = '', ...conflicts] = output.split('\0').slice(0, -1)
  if (code === 0) return { tree: merged }
  return code === 1 && merged ? { conflicts } : tryInEmptyFolder(git, head, whole, scratch)
}

/** Before 2.38, git merges only in a worktree. An empty one will do: it writes just the files that change. */
async function tryInEmptyFolder(target: UsersGit, head: string, whole: string, scratch: string): Promise<Trial> {
  const folder = join(scratch, 'trial')
  mkdirSync(folder)
  const GIT_DIR = await target.run('rev-parse', '--absolute-git-dir')
  const git = target.with({ GIT_DIR, GIT_WORK_TREE: folder, GIT_INDEX_FILE: join(scratch, 'trial-index') }, folder)
  const bases = (await git.run('merge-base', '--all', head, whole)).split('\n')
  await git.run('read-tree', head)
  try {
    await git.run('merge-recursive', ...bases, '--', head, whole)
    return { tree: await git.run('write-tree') }
  } catch (error) {
    const stages = await git.records('ls-files', '-z', '--unmerged')
    if (stages.length === 0) throw error
    return { conflicts: [...new Set(stages.map((stage) => stage.slice(stage.indexOf('\t') + 1)))] }
  }
}
