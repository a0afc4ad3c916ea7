import type { Drift, FileChange } from '@handshake/daemon/history/drift/compare'
import type { UsersGit } from '../lanes/users-git.ts'

const CHANGES: Record<string, FileChange['change']> = { A: 'added', D: 'deleted' }

/** The commits that a merge brings, newest first. */
export async function commitsToMerge(git: UsersGit, head: string, tip: string): Promise<Drift['commits']> {
  const lines = (await git.run('rev-list', '--pretty=oneline', '--encoding=UTF-8', `${head}..${tip}`, '--')).split('\n')
  return lines.filter(Boolean).map((line) => ({ id: line.slice(0, tip.length), subject: line.slice(tip.length + 1) }))
}

/** How it changes the target's files. */
export async function filesToChange(git: UsersGit, head: string, tree: string): Promise<FileChange[]> {
  const compare = (format: string): Promise<string[]> =>
    git.records('diff-tree', '-r', '-z', '--no-renames', format, head, tree)
  const [counts, kinds] = await Promise.all([compare('--numstat'), compare('--name-status')])
  const lines = (count: string | undefined): number | null => (count === '-' ? null : Number(count))
  return counts.map((record, at) => {
    const [added, removed] = record.split('\t')
    const [kind = '', path = ''] = kinds.slice(2 * at, 2 * at + 2)
    return { path, change: CHANGES[kind] ?? 'modified', added: lines(added), removed: lines(removed) }
  })
}
