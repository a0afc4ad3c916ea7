import type { App } from '../app.ts'
import { savedRemote } from '../store/remote.ts'
import { pull } from './pull.ts'
import { push } from './push.ts'

export function inTurn<T>(app: App, job: () => T | Promise<T>): Promise<T> {
  return app.remoteJobs.run(app.home.remoteClone, async () => job())
}

/** Called once a minute. */
export async function syncIfDue(app: App, now = Date.now()): Promise<void> {
  const minutes = app.config().remote.every_minutes
  if (minutes === 0 || Math.floor(now / 60_000) % minutes !== 0 || !savedRemote(app.db)) return
  // Pulling comes first, so that it goes on while the remote refuses pushes.
  for (const job of [pull, push]) {
    const { failures } = await inTurn<{ failures: unknown[] }>(app, () => job(app))
    if (failures.length > 0) app.log.warn({ failures: failures.length }, 'a scheduled sync left something out')
  }
}
