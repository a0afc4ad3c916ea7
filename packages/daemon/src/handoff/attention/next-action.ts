import { shellCommand } from '@handshake/core/shell'
import type { Session } from '../../model/session.ts'
import { USAGE_LIMIT } from '../../model/status.ts'
import type { Urgency } from '../../model/urgency.ts'

export interface Situation {
  urgency: Urgency
  /** For a session at a usage limit, an installed agent that is not limited. */
  freeAgent?: string
  /** The name of its lane, while that lives. */
  lane?: string
  /** What names its lane in a command, if that has work to merge. */
  toMerge?: string
}

/** What a person would do next. */
export function nextAction(
  { id, agent, statusReason, messageCount }: Session,
  { urgency, freeAgent, lane, toMerge }: Situation,
): string {
  const restoreInto = (name: string): string => `handshake restore ${id} --agent ${name}`
  const goTo = (what: string): string =>
    lane ? `${what}: ${shellCommand(['handshake', 'attach', lane])}` : `${what} in ${agent}`
  switch (urgency) {
    case 'error':
      if (statusReason !== USAGE_LIMIT) return `See what failed: handshake show ${id}`
      return freeAgent
        ? `${restoreInto(freeAgent)} --continue`
        : 'Wait for the limit to reset, or install another agent'
    case 'blocked':
    case 'waiting':
      return goTo('Answer it')
    case 'review':
      return `Review its work: handshake handoff ${id}`
    case 'running':
      return 'Let it work'
    case 'stale':
      return goTo('Prompt or end it')
    case 'idle':
      return goTo('Prompt it')
    case 'stopped':
      if (toMerge) return shellCommand(['handshake', 'merge', toMerge])
      return lane && messageCount === 0 ? shellCommand(['handshake', 'kill', lane]) : restoreInto(agent)
  }
}
