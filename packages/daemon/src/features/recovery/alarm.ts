import { once } from 'node:events'
import type { Database } from '../../system/store/database.ts'
import { isSound } from '../../system/store/soundness.ts'

/** After a check that found nothing, none follows for this many times as long as it took. */
const REST = 20

/** Tells the running daemon that its database is damaged. */
export interface Alarm {
  /** Raises it only if a check of the whole file agrees, so that a mistaken error never sets a sound database aside. */
  suspect(db: Database): void
  isRaised(): boolean
  raised: Promise<unknown>
}

export function createAlarm(): Alarm {
  const controller = new AbortController()
  const { signal } = controller
  let nextCheck = 0

  return {
    isRaised: () => signal.aborted,
    raised: once(signal, 'abort'),
    suspect(db) {
      if (signal.aborted || performance.now() < nextCheck) return
      nextCheck = Number.POSITIVE_INFINITY
      // After the statement's transaction has been rolled back.
      queueMicrotask(() => {
        const start = performance.now()
        if (db.connection.open && !isSound(db)) controller.abort()
        nextCheck = start + REST * (performance.now() - start)
      })
    },
  }
}
