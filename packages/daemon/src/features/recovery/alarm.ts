import { once } from 'node:events'
import { codeOf } from '@handshake/core/errors'

/** After a check that found nothing, none follows for this many times as long as it took. */
const REST = 20

/** Tells the running daemon that its database is damaged. */
export interface Alarm {
  /** Raises it only if a check of the whole file agrees, so that a mistaken error never sets a sound database aside. */
  suspect(): void
  /** Resolves once the check under way, if any, has ended. */
  checked(): Promise<void>
  isRaised(): boolean
  raised: Promise<unknown>
}

export function createAlarm(isSound: () => Promise<boolean>): Alarm {
  const controller = new AbortController()
  const { signal } = controller
  let checking = Promise.resolve()
  let nextCheck = 0

  async function check(): Promise<void> {
    const start = performance.now()
    nextCheck = Number.POSITIVE_INFINITY
    // A check that could not run proves nothing, unless damage kept it from opening the file.
    if (!(await isSound().catch((error) => codeOf(error) !== 'DATABASE_DAMAGED'))) controller.abort()
    nextCheck = start + REST * (performance.now() - start)
  }

  return {
    isRaised: () => signal.aborted,
    raised: once(signal, 'abort'),
    checked: () => checking,
    suspect() {
      if (!signal.aborted && performance.now() >= nextCheck) checking = check()
    },
  }
}
