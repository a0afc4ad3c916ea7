// The build keeps serve.ts in a bundle of its own, so that the daemons that lose the race for the lock cost little.
import { ALREADY_RUNNING, recordedDaemon } from '@handshake/core/daemon-process'
import { recordHolder } from '@handshake/core/holder'
import { createHome, locateHome } from '@handshake/core/home'
import { enableSqliteUris } from '../system/agents/sqlite-guest.ts'
import { takeLock } from './lock.ts'
import { serve } from './serve.ts'
import { failToStart } from './start-failure.ts'

const home = locateHome(process.env)
try {
  createHome(home)
  enableSqliteUris()
  const unlock = takeLock(home.lock)
  if (unlock) {
    recordHolder(home)
    serve(home, unlock)
  } else {
    const where = recordedDaemon(home)?.url ?? home.root
    process.stderr.write(`A daemon is already running (${where}).\nEnd it with \`handshake daemon stop\` first.\n`)
    process.exit(ALREADY_RUNNING)
  }
} catch (error) {
  failToStart(home, error)
}
