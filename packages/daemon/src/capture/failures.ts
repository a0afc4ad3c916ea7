import { existsSync } from 'node:fs'
import { HandshakeError, messageOf } from '@handshake/core/errors'
import type { Logger } from 'pino'

export interface Failure {
  agent: string
  path: string
  message: string
  /** The next step, where the cause is a known one. */
  remedy?: string
}

/** What cannot be saved at present. Each sweep tries again, so a failure is logged only when it is news. */
export interface Failures {
  /** Records the outcome for a session, or for an agent's whole store. No error means that it worked. */
  note(key: string, where: Pick<Failure, 'agent' | 'path'>, error?: unknown): void
  list(): Failure[]
}

export function trackFailures(log: Logger, onNews?: (error: unknown) => void): Failures {
  const current = new Map<string, Failure>()
  return {
    note(key, where, error) {
      if (error === undefined) return void current.delete(key)
      const remedy = error instanceof HandshakeError ? error.remedy : undefined
      const failure = { ...where, message: messageOf(error), remedy }
      if (current.get(key)?.message !== failure.message) {
        log.warn({ ...where, err: error }, 'could not save')
        onNews?.(error)
      }
      current.set(key, failure)
    },
    // A transcript that has since been deleted is no longer anything to mend.
    list: () => [...current.values()].filter(({ path }) => existsSync(path)),
  }
}
