import type { Stall, StallCause } from '../../model/stall.ts'
import { agents } from '../../system/agents/index.ts'
import type { Database } from '../../system/store/database.ts'
import { lastHookTime } from '../../system/store/health.ts'
import {
  agentsWithSigns,
  lastSavedReply,
  latestUnknownShare,
  missingTurns,
  signTime,
  type UnreadEnd,
  unreadEnds,
} from '../../system/store/signs.ts'
import type { Failures } from './failures.ts'

/** An agent that has shown no sign of use for this long is idle, whatever went wrong before. */
const IDLE_AFTER = 7 * 24 * 3_600_000
/** A hook may fire before its reply is on disk. */
const TURN_GRACE = 5000
/** Fewer may be an interruption, or a hook that fired twice. */
const MISSING_TURNS = 3
/** Fewer may be new bookkeeping at the end of a turn. */
const UNREAD_RECORDS = 10
/** Fewer say nothing of a share. */
const UNKNOWN_RECORDS = 30

export function idleBefore(): number {
  return Date.now() - IDLE_AFTER
}

/** Up to when an agent is known to have been saved. Only a later sign of use counts against it. */
export function savedUpTo(db: Database, agent: string): number {
  return lastSavedReply(db, agent, idleBefore())
}

/** The agents that are in use while they are not being saved. Every answer asks, so this reads little. */
export function findStalls(db: Database, failures: Pick<Failures, 'lastLostWrites'>): Stall[] {
  const lost = failures.lastLostWrites()
  const suspects = new Set([...agentsWithSigns(db), ...lost.keys()])
  return agents.flatMap(({ name, label }) => {
    const cause = suspects.has(name) && causeOf(db, name, lost.get(name))
    return cause ? { agent: name, label, cause } : []
  })
}

/** Whether a turn is missing, but too few to tell by. The agent's store may then show where it went. */
export function isInDoubt(db: Database, agent: string): boolean {
  const missing = missingTurns(db, agent, savedUpTo(db, agent), Date.now())
  return missing > 0 && missing < MISSING_TURNS
}

/** When the agent last wrote mostly records of new, unknown kinds, as it does once its tool calls have changed shape. */
export function mostlyUnknownAt(db: Database, agent: string): number | undefined {
  const latest = latestUnknownShare(db, agent, idleBefore())
  // Beside prompts, replies and tools that are all read, any amount is bookkeeping.
  if (!latest || latest.hasTools) return undefined
  return latest.unknown >= Math.max(UNKNOWN_RECORDS, latest.messages + 1) ? latest.updatedAt : undefined
}

function causeOf(db: Database, agent: string, lostWrite = 0): StallCause | undefined {
  const saved = savedUpTo(db, agent)
  if (lostWrite > saved) return 'failing'
  if (hidesConversation(unreadEnds(db, agent, saved))) return 'records'
  if ((signTime(db, agent, 'store') ?? 0) > saved) return 'store'
  if (missingTurns(db, agent, saved, Date.now() - TURN_GRACE) >= MISSING_TURNS) return 'turns'
  if ((signTime(db, agent, 'share') ?? 0) > idleBefore()) return 'share'
  if ((signTime(db, agent, 'hooks') ?? 0) > Math.max(lastHookTime(db, agent) ?? 0, idleBefore())) return 'hooks'
  return undefined
}

/** Unknown records are harmless among messages that are read: not so a whole turn, a long run, or half of each turn. */
function hidesConversation(ends: readonly UnreadEnd[]): boolean {
  // A failed request has no reply to read, and a long tool call may log its progress.
  const telling = ends.filter(({ status, awaitsTool }) => status !== 'error' && !awaitsTool)
  const halfTurns = telling.map(({ records, status, unanswered, unasked }) =>
    Math.min(records, unasked + Math.max(0, unanswered - (status === 'running' ? 1 : 0))),
  )
  return (
    telling.some(({ emptyTurnAt }) => emptyTurnAt !== null && emptyTurnAt <= Date.now() - TURN_GRACE) ||
    telling.some(({ records, lastRole }) => records >= UNREAD_RECORDS && lastRole !== 'user') ||
    halfTurns.reduce((sum, count) => sum + count, 0) >= MISSING_TURNS
  )
}
