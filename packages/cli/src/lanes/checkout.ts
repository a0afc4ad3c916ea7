import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { type Environment, findExecutable } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import { runProgram } from '@handshake/core/program'
import { deleteIfEmpty } from '@handshake/core/user-file'
import type { Checkout } from '@handshake/daemon/features/lanes/worktree'

export type Undo = () => Promise<unknown>

/** Makes a lane's branch and worktree with the user's own git, so filters, hooks and credentials all apply. */
export async function checkOut(
  { source, path, branch, missing }: Checkout,
  env: Environment,
  onFailure: (undo: Undo) => void,
): Promise<void> {
  if (missing === 'nothing') return
  const git = usersGit(source, env)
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

function usersGit(cwd: string, env: Environment): (...args: string[]) => Promise<void> {
  const executable = findExecutable('git', env)
  if (!executable) throw new HandshakeError('GIT_NOT_FOUND', 'git is not on PATH.', 'Install git.')
  return async (...args) => {
    const { error, stderr } = await runProgram([executable, ...args], { cwd, env, maxBuffer: Number.POSITIVE_INFINITY })
    if (!error) return
    const message = `git ${args[0]} failed: ${stderr.trim() || error.message}`
    throw new HandshakeError('GIT_FAILED', message, 'Mend that, then start the lane again.')
  }
}
