/** A wait longer than this is slow. */
export const SLOW_MS = 2000
const PROMPT_MS = 1000
/** So many prompt answers in a row end a slow spell. */
const PROMPT_ANSWERS = 3
const LEAST_PATIENCE_MS = 5000
export const MOST_PATIENCE_MS = 30_000

/** How the daemon has been answering. It is quicker to doubt than to trust again, so that the page does not flap. */
export interface Health {
  /** The prompt answers still needed before it counts as live. */
  doubts: number
  /** How long a silence may last before it counts as offline. */
  patienceMs: number
}

export const HEALTHY: Health = { doubts: 0, patienceMs: LEAST_PATIENCE_MS }

export function afterAnswer({ doubts, patienceMs }: Health, tookMs: number): Health {
  if (tookMs > (doubts > 0 ? PROMPT_MS : SLOW_MS))
    return { doubts: PROMPT_ANSWERS, patienceMs: Math.min(Math.max(patienceMs, 2 * tookMs), MOST_PATIENCE_MS) }
  return doubts > 1 ? { doubts: doubts - 1, patienceMs } : HEALTHY
}
