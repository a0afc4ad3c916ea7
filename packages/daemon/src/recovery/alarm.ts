import { once } from 'node:events'
import type { Database } from '../store/database.ts'
import { isSound } from '../store/soundness.ts'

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
  let checking = false

  return {
    isRaised: () => signal.aborted,
    raised: once(signal, 'abort'),
    suspect(db) {
      if (signal.aborted || checking) return
      checking = true
      // After the statement's transaction has been rolled back.
      queueMicrotask(() => {
        checking = false
        if (db.connection.open && !isSound(db)) controller.abort()
      })
    },
  }
}
