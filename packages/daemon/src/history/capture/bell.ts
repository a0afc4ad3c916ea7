import { execFileSync } from 'node:child_process'
import { constants, openSync, rmSync, statSync } from 'node:fs'
import { Socket } from 'node:net'
import type { Environment } from '@handshake/core/environment'
import { writeAtomically } from '@handshake/core/files'
import type { Home } from '@handshake/core/home'
import { agents } from '../../system/agents/index.ts'

const CLOCK_TOLERANCE = 50

/**
 * Invites the launcher to leave hooks in the spool, and gives the way to end that. It rings by writing to a named pipe,
 * which the kernel refuses once this process has gone. Without the pipe every hook is posted, which is only slower.
 */
export function openBell(
  home: Home,
  env: Environment,
  onRing: () => void,
  onError: (error: unknown) => void,
): () => void {
  let pipe: Socket | undefined
  try {
    rmSync(home.bell, { force: true })
    if (publishAwaited(home)) {
      execFileSync('mkfifo', ['-m', '600', home.bell], { env: { PATH: `/usr/bin:/bin:${env.PATH}` }, stdio: 'ignore' })
      // For writing too, or the pipe would end with its first writer.
      pipe = new Socket({ fd: openSync(home.bell, constants.O_RDWR | constants.O_NONBLOCK), writable: false })
      pipe.on('data', onRing).on('error', onError).unref()
    }
  } catch (error) {
    onError(error)
  }
  return () => {
    pipe?.destroy()
    for (const path of [home.bell, home.awaitedHooks]) rmSync(path, { force: true })
  }
}

/** Says whether the file got the right time. A left hook is dated by its file, and some disks keep only seconds, or a server's time. */
function publishAwaited(home: Home): boolean {
  const before = Date.now()
  writeAtomically(home.awaitedHooks, `${[...new Set(agents.flatMap((agent) => agent.awaitedHooks))].join(' ')}\n`)
  const { mtimeMs } = statSync(home.awaitedHooks)
  return mtimeMs % 1000 !== 0 && mtimeMs > before - CLOCK_TOLERANCE && mtimeMs < Date.now() + CLOCK_TOLERANCE
}
