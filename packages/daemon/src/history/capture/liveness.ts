import { isRunning, type Process } from '@handshake/core/processes'
import type { Session } from '../../model/session.ts'
import type { Hint } from '../../system/agents/agent.ts'
import type { Database } from '../../system/store/database.ts'
import { noteHook } from '../../system/store/health.ts'
import { everySessionOfLane, liveLanes } from '../../system/store/lanes.ts'
import { bindProcess, boundProcesses, processOf, unbindProcess } from '../../system/store/processes.ts'
import { silentSessions } from '../../system/store/session-queries.ts'
import { openSession, sessionById, updateSession } from '../../system/store/sessions.ts'
import { reportStatus } from '../../system/store/transitions.ts'
import { applyFacts } from './apply.ts'

const MINUTE = 60_000
/** Without hooks nothing says that an agent has quit or crashed, so silence has to. */
const SILENCE = { running: 20 * MINUTE, otherwise: 120 * MINUTE }

/** Saves what a hook says that no transcript would: that a session exists, waits or has ended. */
export function applyHint(db: Database, agent: string, hint: Hint, time: number, process?: Process): Session {
  return db.transaction(() => {
    const session = openSession(db, agent, hint.nativeId, time)
    const { status, reason, resetsAt, cwd, event } = hint
    // A hook's directory follows the shell, so it only stands in until the transcript names one.
    if (session.cwd === null) applyFacts(session, { cwd })
    // The start hook may be overtaken by the first prompt's.
    const isLate = event === 'start' && session.status !== 'stopped'
    // A prompt's hook may come after the error that the prompt met, or for a command that asks nothing of the model.
    const isUnproven = event === 'prompt' && session.status === 'error'
    if (status && !isLate && !isUnproven) reportStatus(db, session, { status, reason, resetsAt, time })
    updateSession(db, session)
    if (event === 'end') unbindProcess(db, session.id)
    else if (process) bindProcess(db, session.id, process)
    noteHook(db, agent, time)
    return session
  })
}

/** Stops the sessions whose process has gone, and those without a known process that have been silent for too long. */
export function stopDeadSessions(db: Database): void {
  for (const { session: id, ...process } of boundProcesses(db)) {
    if (isRunning(process)) continue
    unbindProcess(db, id)
    const session = sessionById(db, id)
    // Dated now, so that its last records, which may still be waiting to be saved, do not bring it back.
    if (session) stop(db, session, Date.now())
  }
  for (const { id } of liveLanes(db)) stopWithPane(db, id)
  const now = Date.now()
  for (const session of silentSessions(db, now - SILENCE.running)) {
    const patience = session.status === 'running' ? SILENCE.running : SILENCE.otherwise
    if (lastSign(session) < now - patience && !processOf(db, session.id)) stop(db, session)
  }
}

/** A lane's pane tells when its agent has gone, even without hooks. What was active later ran somewhere else. */
function stopWithPane(db: Database, lane: string): void {
  const own = sessionById(db, lane)
  if (own?.status !== 'stopped') return
  for (const session of everySessionOfLane(db, lane))
    if (lastSign(session) <= own.statusSince && !processOf(db, session.id)) stop(db, session, own.statusSince)
}

/** What is found long after it happened is history, however it ended. */
export function stopIfHistory(db: Database, session: Session): void {
  if (lastSign(session) < Date.now() - SILENCE.running && !processOf(db, session.id)) stop(db, session)
}

function lastSign({ statusSeenAt, updatedAt }: Session): number {
  return Math.max(statusSeenAt, updatedAt)
}

function stop(db: Database, session: Session, time = lastSign(session)): void {
  if (session.status === 'stopped' || session.status === 'error') return
  db.transaction(() => {
    reportStatus(db, session, { status: 'stopped', time })
    updateSession(db, session)
  })
}
