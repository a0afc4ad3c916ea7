import type { Session } from './session.ts'

/** How much a session needs its user, most urgent first. */
export const urgencies = ['error', 'blocked', 'waiting', 'running', 'stale', 'idle', 'stopped'] as const
export type Urgency = (typeof urgencies)[number]

const MINUTE = 60_000

export function urgencyOf({ status, statusSince }: Session, now: number): Urgency {
  const minutes = (now - statusSince) / MINUTE
  if (status === 'waiting' && minutes >= 5) return 'blocked'
  return status === 'idle' && minutes >= 30 ? 'stale' : status
}
