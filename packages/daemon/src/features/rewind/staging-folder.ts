import { lstatSync, mkdirSync, rmSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Repository } from '../../system/git/repository.ts'

/**
 * A folder inside .git where files and the index are made ready. From there a rename puts each in place whole, and a
 * kill leaves nothing in the tree.
 */
export interface StagingFolder extends Repository {
  /** Where the next index is built. */
  nextIndex: string
  /** A path that nothing has yet. */
  newPath(): string
  newFolder(): string
}

/** Only one of a name may be open in a worktree at a time. */
export async function inStagingFolder<T>(
  repository: Repository,
  name: string,
  work: (staging: StagingFolder) => Promise<T>,
): Promise<T> {
  const folder = join(repository.gitFolder, name)
  const nextIndex = join(folder, 'index')
  releaseOwnLock(join(repository.gitFolder, 'index.lock'), nextIndex)
  await rm(folder, { recursive: true, force: true })
  mkdirSync(folder, { mode: 0o700 })

  let made = 0
  const newPath = (): string => join(folder, String(made++))
  function newFolder(): string {
    const path = newPath()
    mkdirSync(path)
    return path
  }
  try {
    return await work({ ...repository, nextIndex, newPath, newFolder })
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

/** A lock that a killed rewind left is a hard link to its index, which tells it from any of git's. */
function releaseOwnLock(lock: string, nextIndex: string): void {
  const [held, own] = [lock, nextIndex].map((path) => lstatSync(path, { bigint: true, throwIfNoEntry: false }))
  if (held && held.ino === own?.ino) rmSync(lock)
}
