import type { Session } from '../../model/session.ts'
import { isAtLimit, type Status, type Transition } from '../../model/status.ts'
import { plausibleTime } from '../../model/time.ts'
import type { Database } from './database.ts'
import { forgetHit, noteHit } from './limits.ts'

/** A hook and a record that tell of the same moment are dated up to this far apart, in either order. */
const SKEW = 5000
/** An agent that retries by itself meets the same limit again for about this long. */
const RETRIES = 2 * 60_000

/** Moves `session` to a reported status, unless a newer report has been seen. The caller saves the session. */
export function reportStatus(db: Database, session: Session, report: Transition): void {
  const now = Date.now()
  const time = Math.min(plausibleTime(report.time) ?? session.updatedAt, now)
  const { status, reason = null } = report
  const clockWentBack = session.statusSeenAt > now
  if (time < session.statusSeenAt && !clockWentBack && !explainsEnd(session, status, time)) return

  // Why a session ended is what its user needs to see, so only new work clears an error.
  const isNoNews = (status === 'idle' && !report.replied) || status === 'stopped' || (!reason && status === 'error')
  if (session.status === 'error' && isNoNews) return

  const first = session.statusSeenAt === 0
  session.statusSeenAt = time
  const isHit = isAtLimit({ status, statusReason: reason })
  const isNewHit = isHit && time >= (session.resetsAt ?? session.statusSince + RETRIES)
  const repeats = !first && !isNewHit && status === session.status && reason === session.statusReason
  if (!repeats) Object.assign(session, { status, statusReason: reason, statusSince: time, resetsAt: null })
  if (isHit) {
    session.resetsAt = resetAfter(report) ?? session.resetsAt
    noteHit(db, session)
  }
  if (repeats) return
  db.run(
    'INSERT INTO transitions (session, time, status, reason) VALUES (?, ?, ?, ?)',
    session.id,
    time,
    status,
    reason,
  )
}

/**
 * Whether an error is the last thing that happened, though a hook is dated later: the agent has quit since, the hook
 * could not say what failed, or it was slower than the request.
 */
function explainsEnd(session: Session, status: Status, time: number): boolean {
  const unexplained = session.status === 'stopped' || (session.status === 'error' && !session.statusReason)
  const overtaken = session.status !== 'waiting' && session.statusSeenAt - time < SKEW
  return status === 'error' && time >= session.updatedAt && (unexplained || overtaken)
}

function resetAfter({ time, resetsAt }: Transition): number | undefined {
  return resetsAt !== undefined && resetsAt > time ? plausibleTime(resetsAt) : undefined
}

/** Takes a newer reader's word on whether the error that ends a session's records is a limit. The caller saves it. */
export function reviseFailure(db: Database, session: Session, failure: Transition): void {
  const revised = { status: failure.status, statusReason: failure.reason ?? null }
  if (session.status === 'running' || !(isAtLimit(session) || isAtLimit(revised))) return
  const statusSince =
    session.status === 'error' ? session.statusSince : (plausibleTime(failure.time) ?? session.updatedAt)
  Object.assign(session, { ...revised, statusSince, resetsAt: resetAfter(failure) ?? session.resetsAt })
  if (isAtLimit(session)) noteHit(db, session)
  else forgetHit(db, session.id)
}

export interface SavedTransition {
  time: number
  status: Status
  reason: string | null
}

/** The last few, oldest first. */
export function lastTransitions(db: Database, session: string, count: number): SavedTransition[] {
  return db
    .all<SavedTransition>(
      'SELECT time, status, reason FROM transitions WHERE session = ? ORDER BY rowid DESC LIMIT ?',
      session,
      count,
    )
    .reverse()
}
