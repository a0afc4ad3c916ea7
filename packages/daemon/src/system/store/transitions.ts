import type { Session } from '../../model/session.ts'
import type { Status, Transition } from '../../model/status.ts'
import { plausibleTime } from '../../model/time.ts'
import type { Database } from './database.ts'

/** Moves `session` to a reported status, unless a newer report has been seen. The caller saves the session. */
export function reportStatus(db: Database, session: Session, report: Transition): void {
  const now = Date.now()
  const time = Math.min(plausibleTime(report.time) ?? session.updatedAt, now)
  const clockWentBack = session.statusSeenAt > now
  // An agent may have quit before the error that ended it is saved, and that error is what its user needs to see.
  const explainsStop = report.status === 'error' && session.status === 'stopped' && time >= session.updatedAt
  if (time < session.statusSeenAt && !clockWentBack && !explainsStop) return

  const first = session.statusSeenAt === 0
  session.statusSeenAt = time
  const { status, reason = null } = report
  // Why a session ended is what its user needs to see, so only new work clears an error.
  const keepsError =
    session.status === 'error' && (status === 'idle' || status === 'stopped' || (!reason && status === 'error'))
  if (keepsError || (!first && status === session.status && reason === session.statusReason)) return

  Object.assign(session, { status, statusReason: reason, statusSince: time })
  db.run(
    'INSERT INTO transitions (session, time, status, reason) VALUES (?, ?, ?, ?)',
    session.id,
    time,
    status,
    reason,
  )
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
