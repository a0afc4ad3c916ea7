export type Status = 'running' | 'waiting' | 'error' | 'idle' | 'stopped'

export interface StatusReport {
  status: Status
  /** For `error`: `USAGE_LIMIT`, or the agent's own short words. For `waiting`: what it waits for. */
  reason?: string
}

export interface Transition extends StatusReport {
  /** Epoch milliseconds. */
  time: number
}

export const USAGE_LIMIT = 'usage limit'
