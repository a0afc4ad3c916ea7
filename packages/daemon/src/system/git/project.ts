import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'

/**
 * The project that a directory belongs to: the main worktree of its repository, or else the directory itself.
 * It reads git's files instead of running git, because the first import asks thousands of times.
 */
export function projectOf(directory: string): string {
  try {
    const real = existsSync(directory) ? realpathSync(directory) : directory
    const root = worktreeRoot(real)
    return root ? mainWorktree(root) : real
  } catch {
    // A directory that we may not look into is still a project.
    return directory
  }
}

export function worktreeRoot(directory: string): string | undefined {
  // Sandboxes leave empty `.git` folders behind, which git does not take for repositories either.
  const marker = join(directory, '.git')
  if (existsSync(join(marker, 'HEAD')) || (existsSync(marker) && statSync(marker).isFile())) return directory
  return dirname(directory) === directory ? undefined : worktreeRoot(dirname(directory))
}

function mainWorktree(root: string): string {
  const pointer = join(root, '.git')
  if (statSync(pointer).isDirectory()) return root
  const gitFolder = resolve(root, readFileSync(pointer, 'utf8').replace('gitdir:', '').trim())
  const commonPointer = join(gitFolder, 'commondir')
  if (!existsSync(commonPointer)) return root
  const common = realpathSync(resolve(gitFolder, readFileSync(commonPointer, 'utf8').trim()))
  return basename(common) === '.git' ? dirname(common) : common
}
