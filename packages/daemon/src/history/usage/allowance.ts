import { isoTime } from '../../model/time.ts'
import type { Database } from '../../system/store/database.ts'
import { hasRepliedSince, latestHit, openWindows } from '../../system/store/limits.ts'

/** How long a limit is taken to last when the agent does not say. */
const UNTIMED_LIMIT = 3_600_000

export interface Allowance {
  limited: boolean
  /** When the limit ends, or without a limit, when the window of `usedPercent` does. Epoch milliseconds. */
  resetsAt: number | null
  /** From 0 to 100, in the most used of the plan's windows. */
  usedPercent: number | null
}

/** An agent is limited from a hit until its reset, or until it answers again, as it may with another model or plan. */
export function allowanceOf(db: Database, agent: string, now = Date.now()): Allowance {
  const hit = latestHit(db, agent)
  const [window] = openWindows(db, agent, now)
  const usedPercent = window?.usedPercent ?? null
  if (hit && now < (hit.resetsAt ?? hit.time + UNTIMED_LIMIT) && !hasRepliedSince(db, agent, hit.time))
    return { limited: true, resetsAt: hit.resetsAt, usedPercent }
  return { limited: false, resetsAt: window?.resetsAt ?? null, usedPercent }
}

export interface WindowView {
  /** The agent's own word for it. */
  name: string
  /** Its length, if the agent has said. */
  minutes: number | null
  usedPercent: number
  resetsAt: string
  /** When the agent gave that figure. */
  reportedAt: string
}

/** The plan's windows that have not ended, the first to end first. */
export function viewWindows(db: Database, agent: string): WindowView[] {
  return openWindows(db, agent, Date.now())
    .sort((a, b) => a.resetsAt - b.resetsAt)
    .map(({ time, resetsAt, ...window }) => ({ ...window, resetsAt: isoTime(resetsAt), reportedAt: isoTime(time) }))
}

/** An allowance as the API gives it. */
export function viewAllowance(allowance: Allowance): Omit<Allowance, 'resetsAt'> & { resetsAt: string | null } {
  return { ...allowance, resetsAt: allowance.resetsAt === null ? null : isoTime(allowance.resetsAt) }
}
