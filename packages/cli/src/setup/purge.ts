import { existsSync, rmSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { namesIn } from '@handshake/core/files'
import type { Home } from '@handshake/core/home'
import { deleteIfEmpty } from '@handshake/core/user-file'

/**
 * Deletes Handshake's files one by one, since HANDSHAKE_HOME may name a folder that holds other things too.
 * Gives the names of what is left.
 */
export function purge(home: Home): string[] {
  const { root, database, config, token, daemonFile, lock, environment, ledger } = home
  const logs = dirname(home.log)
  const served = existsSync(lock) && (existsSync(database) || existsSync(home.recovering))
  deleteMatching(home.spool, /^(\.?\d+-\d+\.json(\.\d+\.tmp)?|\d+\.hook)$/)
  deleteMatching(home.handoffs, /^[0-9a-f]+-(\d{8}T\d{9}Z|journal)\.md$/)
  deleteMatching(home.serverLists, /^[0-9a-f]{16}\.json$/)
  rmSync(home.approvals, { force: true })
  deleteMatching(home.backups, /^\d{8}T\d{9}Z-[\w-]+-[0-9a-f]{6}-/)

  for (const name of namesIn(home.damaged).filter((each) => /^(\d{8}T\d{9}Z|recovering)$/.test(each)))
    rmSync(join(home.damaged, name), { recursive: true, force: true })

  // Names as common as `token` and `config.toml` are only ours in a folder that a daemon has served.
  if (served) {
    deleteMatching(logs, new RegExp(`^(${basename(home.log)}(\\.\\d+)?|${basename(home.startupError)})$`))
    const files = [`${database}-wal`, `${database}-shm`, config, token, daemonFile, environment, ledger, database, lock]
    for (const path of [home.holder, home.busy, home.forgotten, home.launcher, home.remoteKey, home.remoteClone])
      rmSync(path, { recursive: true, force: true })
    for (const file of [home.bell, home.awaitedHooks, ...files]) rmSync(file, { force: true })
  }
  for (const folder of [home.spool, home.backups, home.handoffs, home.serverLists, home.damaged, logs, root])
    deleteIfEmpty(folder)
  return namesIn(root)
}

function deleteMatching(folder: string, pattern: RegExp): void {
  for (const name of namesIn(folder)) if (pattern.test(name)) rmSync(join(folder, name), { force: true })
}
