import { span } from '@handshake/core/span'
import type { Session } from './session.ts'

/** How much a session needs its user, most urgent first. */
export const urgencies = ['error', 'blocked', 'waiting', 'review', 'running', 'stale', 'idle', 'stopped'] as const
export type Urgency = (typeof urgencies)[number]

export const REVIEW_READY = 'review-ready'

export interface Thresholds {
  blocked_minutes: number
  stale_minutes: number
}

export const defaultThresholds: Thresholds = { blocked_minutes: 5, stale_minutes: 30 }

export interface Attention {
  urgency: Urgency
  secondsInStatus: number
  /** Both in a few characters, such as "blocked 23m". */
  label: string
}

export function attentionOf(
  { status, statusSince }: Pick<Session, 'status' | 'statusSince'>,
  tags: readonly string[],
  { blocked_minutes, stale_minutes }: Thresholds,
  now = Date.now(),
): Attention {
  const seconds = Math.max(0, now - statusSince) / 1000
  let urgency: Urgency = status
  if (status === 'waiting' && seconds >= blocked_minutes * 60) urgency = 'blocked'
  if (status === 'idle' && seconds >= stale_minutes * 60) urgency = 'stale'
  if (status === 'idle' && tags.includes(REVIEW_READY)) urgency = 'review'
  return { urgency, secondsInStatus: Math.floor(seconds), label: `${urgency} ${span(seconds)}` }
}
