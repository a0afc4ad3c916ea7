import { rmSync } from 'node:fs'
import { packageFile } from '@handshake/core/build'
import { ALREADY_RUNNING, recordedDaemon } from '@handshake/core/daemon-process'
import { codeOf, HandshakeError, messageOf } from '@handshake/core/errors'
import { writeAtomically } from '@handshake/core/files'
import { recordHolder } from '@handshake/core/holder'
import { createHome, type Home, locateHome } from '@handshake/core/home'
import { mendLauncher } from '@handshake/hooks/launcher/launcher'
import { enableSqliteUris } from '../system/agents/sqlite-guest.ts'
import { daemonEnvironment } from '../system/environment.ts'
import { explained } from '../system/store/faults.ts'
import { endChildrenOnExit } from './children.ts'
import { takeLock, whenLockIsLost } from './lock.ts'
import { openLog } from './log.ts'

const STOP_DEADLINE = 8000

async function serve(home: Home): Promise<number> {
  createHome(home)
  enableSqliteUris()
  const unlock = takeLock(home.lock)
  if (!unlock) {
    const where = recordedDaemon(home)?.url ?? home.root
    process.stderr.write(`A daemon is already running (${where}).\nEnd it with \`handshake daemon stop\` first.\n`)
    return ALREADY_RUNNING
  }

  // Without tidying up, because the files at these paths may be another daemon's by now.
  whenLockIsLost(home.lock, () => process.exit(0))
  endChildrenOnExit()
  const signalled = new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve).on('SIGHUP', resolve))
  const { log, close } = openLog(home.log, process.argv.includes('--foreground'))
  // Every save is a transaction, so one stray failure is no reason to stop saving.
  process.on('uncaughtException', (err) => log.error({ err }, 'unexpected failure'))
  try {
    recordHolder(home)
    // Loaded only now, so that the daemons that lose the race for the lock cost little.
    const { startDaemon } = await import('./start.ts')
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
      if (signal) return 0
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

function startFailure(home: Home, error: unknown): HandshakeError {
  if (error instanceof HandshakeError) return error
  if (codeOf(error) === 'ERR_DLOPEN_FAILED') {
    return new HandshakeError(
      'DAEMON_UNAVAILABLE',
      `Node ${process.version} cannot load SQLite, which was probably compiled for another Node.`,
      `Install Handshake again, or run \`npm rebuild better-sqlite3\` in ${packageFile()}. What was saved is safe.`,
    )
  }
  const problem = `The daemon could not start: ${messageOf(error)}`
  return new HandshakeError('DAEMON_UNAVAILABLE', problem, `Mend that, or see ${home.log}.`)
}

function reportFailure(home: Home, error: unknown): void {
  const { code, message, remedy } = startFailure(home, error)
  process.stderr.write(`error: ${message}\n${remedy}\n`)
  writeAtomically(home.startupError, JSON.stringify({ code, message, remedy }))
}

const home = locateHome(process.env)
serve(home)
  .then(process.exit, (error) => reportFailure(home, explained(error, home.database)))
  // Even where the report cannot be written.
  .finally(() => process.exit(1))
