import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { UsersGit } from '../lanes/users-git.ts'
import { listed, refusal } from './refusal.ts'
import type { Source } from './source.ts'

const TO_SUBMODULE_COMMIT = /^:\d+ 160000 \w+ (\w+) /

/** Each worktree has its own clone of a submodule, so the target could never check out a commit that only the lane's has. */
export async function requireSubmodulesShared(
  target: UsersGit,
  { worktree, tree }: Source,
  base: string,
): Promise<void> {
  if (!worktree) return
  const records = await target.records('diff-tree', '-r', '-z', '--no-renames', '--ignore-submodules=none', base, tree)
  const stranded: string[] = []
  for (let at = 0; at < records.length; at += 2) {
    const [change = '', path = ''] = records.slice(at, at + 2)
    const commit = TO_SUBMODULE_COMMIT.exec(change)?.[1]
    if (!commit) continue
    const [lanes, targets] = [await cloneWith(worktree.git, path, commit), await cloneWith(target, path, commit)]
    if (lanes && !targets && !(await lanes.run('for-each-ref', `--contains=${commit}`, 'refs/remotes', 'refs/tags')))
      stranded.push(path)
  }
  if (stranded.length === 0) return
  throw refusal(
    `The lane has commits in repositories of their own, which a merge would leave behind:${listed(stranded)}`,
    `Push them, or fetch them into the same submodule in ${target.directory}. Then merge again.`,
  )
}

/** Git in the repository at a path, if that has the commit. */
async function cloneWith(outer: UsersGit, path: string, commit: string): Promise<UsersGit | undefined> {
  const git = outer.with({}, join(outer.directory, path))
  const hasIt = existsSync(join(git.directory, '.git')) && (await git.ask(['cat-file', '-e', commit])).code === 0
  return hasIt ? git : undefined
}
