import { statSync, watchFile } from 'node:fs'
import { codeOf } from '@handshake/core/errors'
import Sqlite from 'better-sqlite3'

/** Long enough for two daemons that start together to settle which of them goes on. */
const WAIT = 200
const LOOK_EVERY = 2000

/**
 * Takes the home for this process, and gives the way to release it; or nothing, when another daemon has it.
 * It is SQLite's file lock: the kernel drops it when its holder dies, so unlike a pid file it cannot go stale.
 */
export function takeLock(path: string): (() => void) | undefined {
  const connection = new Sqlite(path, { timeout: WAIT })
  try {
    connection.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
    return () => void connection.close()
  } catch (error) {
    connection.close()
    if (codeOf(error) === 'SQLITE_BUSY') return undefined
    throw error
  }
}

/** Calls back once the lock's file is deleted or replaced. It then keeps no other daemon out, and none can find this one. */
export function whenLockIsLost(path: string, listener: () => void): void {
  const held = statSync(path).ino
  watchFile(path, { persistent: false, interval: LOOK_EVERY }, ({ ino }) => {
    if (ino !== held) listener()
  })
}
