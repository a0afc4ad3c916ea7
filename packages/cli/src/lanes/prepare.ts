import { spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Environment } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import { family, sendSignal, whenEnded } from '@handshake/core/process-tree'
import { START_AGAIN, type Steps } from './checkout.ts'
import { usersGit } from './users-git.ts'

const GRACE = 3000
const STDERR = 2

/** Runs a template's command in a new worktree. All that it prints goes to stderr, which keeps stdout for the result. */
export async function prepare(
  worktree: string,
  command: string,
  env: Environment,
  { onFailure, signal, warn }: Steps,
): Promise<void> {
  const options = { cwd: worktree, env: { ...env, PWD: worktree } }
  // In a group of its own, so that all that it has started can be ended before the worktree goes.
  const child = spawn('/bin/sh', ['-c', command], { ...options, detached: true, stdio: ['ignore', STDERR, STDERR] })
  const { pid } = child
  onFailure(async () => {
    if (pid === undefined) return
    const running = family(pid)
    for (const ending of ['SIGTERM', 'SIGKILL'] as const) {
      sendSignal(-pid, ending)
      await whenEnded(running, GRACE)
    }
  })
  await once(child, 'exit', { signal })
  if (child.exitCode !== 0) {
    throw new HandshakeError(
      'LANE_REFUSED',
      `The template's \`prepare\` ended with ${child.signalCode ?? `exit code ${child.exitCode}`}, so no lane was made.`,
      'Mend what it printed above, then start the lane again.',
    )
  }
  const changes = await usersGit(worktree, env, START_AGAIN).run('status', '--short', '--untracked-files=normal')
  if (changes) warn(`\`prepare\` changed files that are not ignored. They count as the lane's work:\n${changes}`)
}
