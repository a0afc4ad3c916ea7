import { existsSync, statSync } from 'node:fs'
import { HandshakeError, messageOf } from '@handshake/core/errors'
import type { Logger } from 'pino'

/** A lock or a full disk that passes sooner has cost nothing. */
const LASTING = 60_000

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
  /** For each agent, when it last wrote to a file whose failure has lasted. */
  lastLostWrites(): Map<string, number>
}

export function trackFailures(log: Logger, onNews?: (error: unknown) => void): Failures {
  const current = new Map<string, { failure: Failure; since: number }>()
  return {
    note(key, where, error) {
      if (error === undefined) return void current.delete(key)
      const remedy = error instanceof HandshakeError ? error.remedy : undefined
      const failure = { ...where, message: messageOf(error), remedy }
      const known = current.get(key)
      if (known?.failure.message !== failure.message) {
        log.warn({ ...where, err: error }, 'could not save')
        onNews?.(error)
      }
      current.set(key, { failure, since: known?.since ?? Date.now() })
    },
    // A transcript that has since been deleted is no longer anything to mend.
    list: () => [...current.values()].map(({ failure }) => failure).filter(({ path }) => existsSync(path)),
    lastLostWrites() {
      const writes = new Map<string, number>()
      for (const { failure, since } of current.values()) {
        const stats = since < Date.now() - LASTING && existsSync(failure.path) ? statSync(failure.path) : undefined
        if (stats?.isFile()) writes.set(failure.agent, Math.max(stats.mtimeMs, writes.get(failure.agent) ?? 0))
      }
      return writes
    },
  }
}
