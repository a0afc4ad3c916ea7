import { existsSync, realpathSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { worktreeRoot } from './project.ts'
import { isSafePath } from './validate-snapshot.ts'

/** The outermost repository below a folder that a path is in, or would be in, as a path from that real folder. */
export function repositoryIn(folder: string, path: string): string | undefined {
  if (!existsSync(path)) return dirname(path) === path ? undefined : repositoryIn(folder, dirname(path))
  const root = worktreeRoot(realpathSync(path))
  const inside = root && relative(folder, root)
  return inside && isSafePath(inside) ? (repositoryIn(folder, dirname(root)) ?? inside) : undefined
}

/** Whether a repository is still at its path in a real folder, and no link leads there. */
export function holdsRepository(folder: string, path: string): boolean {
  return repositoryIn(folder, join(folder, path)) === path
}
