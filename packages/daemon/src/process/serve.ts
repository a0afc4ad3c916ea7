import { rmSync } from 'node:fs'
import type { Home } from '@handshake/core/home'
import { mendLauncher } from '@handshake/hooks/launcher/launcher'
import { daemonEnvironment } from '../system/environment.ts'
import { endChildrenOnExit } from './children.ts'
import { whenLockIsLost } from './lock.ts'
import { openLog } from './log.ts'
import { startDaemon } from './start.ts'
import { failToStart } from './start-failure.ts'

const STOP_DEADLINE = 8000

/** Serves a home whose lock this process holds, and exits. */
export function serve(home: Home, unlock: () => void): void {
  serveUntilSignalled(home, unlock).then(
    () => process.exit(0),
    (error) => failToStart(home, error),
  )
}

async function serveUntilSignalled(home: Home, unlock: () => void): Promise<void> {
  // Without tidying up, because the files at these paths may be another daemon's by now.
  whenLockIsLost(home.lock, () => process.exit(0))
  endChildrenOnExit()
  const signalled = new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve).on('SIGHUP', resolve))
  const { log, close } = openLog(home.log, process.argv.includes('--foreground'))
  // Every save is a transaction, so one stray failure is no reason to stop saving.
  process.on('uncaughtException', (err) => log.error({ err }, 'unexpected failure'))
  try {
    try {
      mendLauncher(home, process.env)
    } catch (err) {
      log.error({ err }, 'could not write the launcher')
    }
    for (;;) {
      const daemon = await startDaemon(home, daemonEnvironment(home, process.env), log)
      rmSync(home.startupError, { force: true })
      const signal = await Promise.race([signalled, daemon.damaged])
      if (signal) setTimeout(() => process.exit(0), STOP_DEADLINE)
      await daemon.stop()
      if (signal) return
    }
  } catch (err) {
    log.fatal({ err }, 'could not run')
    throw err
  } finally {
    await close()
    rmSync(home.holder, { force: true })
    unlock()
  }
}
