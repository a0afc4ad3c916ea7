import { readdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'

export interface Folder {
  path: string
  /** Stays the same when the folder is renamed or moved within its file system, and differs for a copy. */
  mark: string
  /** Zero where the file system does not say. */
  bornAt: number
  /** No earlier than its last move. */
  changedAt: number
}

/** Undefined for a folder that is gone or closed to us. */
export function folderOf(path: string): Folder | undefined {
  const stats = ifReadable(() => statSync(path, { bigint: true, throwIfNoEntry: false }))
  if (!stats?.isDirectory()) return undefined
  // A deleted folder's inode is soon given to another, and a device's number may change at a restart.
  return {
    path,
    mark: `${stats.ino}:${stats.birthtimeNs || stats.dev}`,
    bornAt: Number(stats.birthtimeMs),
    changedAt: Number(stats.ctimeMs),
  }
}

/** The folder with a mark among the neighbours of a path, which is where a rename leaves it. */
export function markedBeside(path: string, mark: string): Folder | undefined {
  const parent = dirname(path)
  return ifReadable(() => readdirSync(parent, { withFileTypes: true }))
    ?.filter((entry) => entry.isDirectory())
    .map(({ name }) => folderOf(join(parent, name)))
    .find((folder) => folder?.mark === mark)
}

/** Where a repository believes its linked worktrees to be. */
export function linkedWorktrees(project: string): string[] {
  const folder = join(project, '.git', 'worktrees')
  return (ifReadable(() => readdirSync(folder)) ?? []).flatMap(
    (name) => ifReadable(() => dirname(readFileSync(join(folder, name, 'gitdir'), 'utf8').trim())) ?? [],
  )
}

function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}
