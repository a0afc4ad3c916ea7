import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import { deleteIfEmpty } from '@handshake/core/user-file'
import type { Checkout } from '@handshake/daemon/features/lanes/worktree'
import { usersGit } from './users-git.ts'

export const START_AGAIN = 'Mend that, then start the lane again.'

export type Undo = () => Promise<unknown>

/** What each step of starting a lane is given. */
export interface Steps {
  /** Says how to take the step back, should it or a later one fail. */
  onFailure(undo: Undo): void
  signal: AbortSignal
  warn(text: string): void
}

/** Makes a lane's branch and worktree with the user's own git, so filters, hooks and credentials all apply. */
export async function checkOut(
  { source, path, branch, missing }: Checkout,
  env: Environment,
  onFailure: (undo: Undo) => void,
): Promise<void> {
  if (missing === 'nothing') return
  const git = usersGit(source, env, START_AGAIN).run
  if (missing === 'branch') {
    await git('branch', '--no-track', branch, 'HEAD')
    onFailure(() => git('branch', '-D', branch))
  }
  // When only the post-checkout hook fails, git keeps the worktree.
  onFailure(async () => {
    if (existsSync(path)) await git('worktree', 'remove', '--force', '--', path)
    deleteIfEmpty(dirname(path))
  })
  await git('worktree', 'add', '--quiet', '--', path, branch)
}
