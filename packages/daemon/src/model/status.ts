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

const LIMIT = /rate.?limit|usage.?limit|quota|too many requests|credit balance|insufficient.(balance|credits|funds)/i

/** Whether a provider's error says that a usage limit was reached. */
export function mentionsLimit(text: string): boolean {
  return LIMIT.test(text)
}
