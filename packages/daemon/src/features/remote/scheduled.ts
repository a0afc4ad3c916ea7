import type { Home } from '@handshake/core/home'
import type { RepositoryQueue } from '../../system/git/queue.ts'
import { savedRemote } from '../../system/store/remote.ts'
import { pull } from './pull.ts'
import { type PushNeeds, push } from './push.ts'

export interface TurnNeeds {
  home: Home
  /** Pushes and pulls, one at a time. */
  remoteJobs: RepositoryQueue
}

export function inTurn<T>(needs: TurnNeeds, job: () => T | Promise<T>): Promise<T> {
  return needs.remoteJobs.run(needs.home.remoteClone, async () => job())
}

/** Called once a minute. */
export async function syncIfDue(needs: TurnNeeds & PushNeeds, now = Date.now()): Promise<void> {
  const minutes = needs.config().remote.every_minutes
  if (minutes === 0 || Math.floor(now / 60_000) % minutes !== 0 || !savedRemote(needs.db)) return
  // Pulling comes first, so that it goes on while the remote refuses pushes.
  for (const job of [pull, push]) {
    const { failures } = await inTurn<{ failures: unknown[] }>(needs, () => job(needs))
    if (failures.length > 0) needs.log.warn({ failures: failures.length }, 'a scheduled sync left something out')
  }
}
