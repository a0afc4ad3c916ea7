export type Status = 'running' | 'waiting' | 'error' | 'idle' | 'stopped'

export interface StatusReport {
  status: Status
  /** For `error`: `USAGE_LIMIT`, or the agent's own short words. For `waiting`: what it waits for. */
  reason?: string
  /** For a usage limit: when it ends, in epoch milliseconds, where the agent says. */
  resetsAt?: number
  /** For `idle`: the model has just replied, so an earlier error is over. */
  replied?: boolean
  /** For `idle`: the turn was a run without a screen, which exits when it has answered. */
  headless?: boolean
}

export interface Transition extends StatusReport {
  /** Epoch milliseconds. */
  time: number
}

/** A period over which a plan counts use, such as five hours or a week. */
export interface UsageWindow {
  name: string
  /** Its length, if the agent says. */
  minutes?: number
  usedPercent: number
  /** Epoch milliseconds. */
  resetsAt: number
}

/** A limit that lasts. A throttle, which passes by itself, is not one. */
export const USAGE_LIMIT = 'usage limit'

export function isAtLimit({ status, statusReason }: { status: Status; statusReason: string | null }): boolean {
  return status === 'error' && statusReason === USAGE_LIMIT
}
