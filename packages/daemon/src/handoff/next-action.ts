import type { Session } from '../model/session.ts'
import { USAGE_LIMIT } from '../model/status.ts'

/** What a person would do next. `otherAgent` is an installed agent other than the session's own. */
export function nextAction({ id, agent, status, statusReason }: Session, otherAgent: string | undefined): string {
  const restoreInto = (name: string): string => `handshake restore ${id} --agent ${name}`
  switch (status) {
    case 'error':
      if (statusReason !== USAGE_LIMIT) return `See what failed: handshake show ${id}`
      return otherAgent ? restoreInto(otherAgent) : 'Wait for the limit to reset, or install another agent'
    case 'waiting':
      return `Answer it in ${agent}`
    case 'running':
      return 'Let it work'
    case 'idle':
      return 'Give it the next prompt'
    case 'stopped':
      return restoreInto(agent)
  }
}
