import type { Hint } from '../agents/agent.ts'
import type { Session } from '../model/session.ts'
import type { Database } from '../store/database.ts'
import { noteHook } from '../store/health.ts'
import { silentSessions } from '../store/session-queries.ts'
import { openSession, updateSession } from '../store/sessions.ts'
import { reportStatus } from '../store/transitions.ts'
import { applyFacts } from './apply.ts'

const SILENCE = 60 * 60_000

/** Saves what a hook says that no transcript would: that a session exists, waits or has ended. */
export function applyHint(db: Database, agent: string, hint: Hint, time: number): Session {
  return db.transaction(() => {
    const session = openSession(db, agent, hint.nativeId, time)
    const { status, reason, cwd, event } = hint
    // A hook's directory follows the shell, so it only stands in until the transcript names one.
    if (session.cwd === null) applyFacts(session, { cwd })
    // The start hook may be overtaken by the first prompt's.
    if (status && (event !== 'start' || session.status === 'stopped'))
      reportStatus(db, session, { status, reason, time })
    updateSession(db, session)
    noteHook(db, agent, time)
    return session
  })
}

/** Agents crash, and history is imported long after it happened, so silence too means that a session has stopped. */
export function stopSilentSessions(db: Database): void {
  for (const session of silentSessions(db, Date.now() - SILENCE)) {
    db.transaction(() => {
      reportStatus(db, session, { status: 'stopped', time: Math.max(session.statusSeenAt, session.updatedAt) })
      updateSession(db, session)
    })
  }
}
