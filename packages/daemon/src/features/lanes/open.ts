import { randomUUID } from 'node:crypto'
import type { Environment } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import { ancestry, isRunning } from '@handshake/core/processes'
import type { TmuxPlace } from '@handshake/core/tmux'
import { appendJournal } from '../../handoff/attention/journal.ts'
import { reviewLaneStarts } from '../../history/lanes/beginning.ts'
import type { Lane } from '../../model/lane.ts'
import { retitle, type Session } from '../../model/session.ts'
import type { Database } from '../../system/store/database.ts'
import { addLane, laneOf, setLaneBase, setLaneStart, setTmuxPlace } from '../../system/store/lanes.ts'
import { bindProcess, processOf } from '../../system/store/processes.ts'
import { openSession, sessionById, updateSession } from '../../system/store/sessions.ts'
import { addTags } from '../../system/store/tags.ts'
import { reportStatus } from '../../system/store/transitions.ts'
import { type LanePlan, requireFreeName } from './plan.ts'
import { type Caller, startOf } from './start.ts'

export const JOURNAL_SOURCE = 'handshake'

/** Takes the name, and gives the lane's id. It comes before the agent starts, so that no session of it is missed. */
export function openLane(
  { db, env }: { db: Database; env: Environment },
  { name, project, cwd, checkout, base, launch }: LanePlan,
  caller: Caller,
): string {
  return db.transaction(() => {
    // Another request may have taken it while git was asked.
    requireFreeName({ db }, name)
    const { tool, agent, mode, tags } = launch
    const [branch, worktree] = [checkout?.branch ?? null, checkout?.path ?? null]
    const time = Date.now()
    const session = { ...openSession(db, agent?.name ?? tool, `lane:${randomUUID()}`, time), cwd, project, branch }
    retitle(session, name, 'user')
    reportStatus(db, session, { status: 'idle', time })
    updateSession(db, session)
    addTags(db, session.id, tags)
    addLane(db, { id: session.id, name, tool, mode, branch, worktree, createdAt: time, endedAt: null })
    if (base) setLaneBase(db, session.id, base)
    const start = startOf(launch, env, caller)
    if (start) setLaneStart(db, session.id, JSON.stringify(start))
    appendJournal(db, session, JOURNAL_SOURCE, `Started ${tool} in ${cwd}${branch ? ` on ${branch}` : ''}.`)
    launch.prepare?.()
    return session.id
  })
}

export function placeLane(db: Database, id: string, place: TmuxPlace, panePid: number): void {
  const [pane] = ancestry(panePid)
  setTmuxPlace(db, id, place)
  if (pane) bindProcess(db, id, { pid: pane.pid, started: pane.started })
  // Its worktree may have taken minutes to prepare, which is no slowness of its agent's.
  const own = sessionById(db, id)
  if (own) updateSession(db, { ...own, statusSince: Date.now() })
  reviewLaneStarts(db)
}

/** The pid of the process in a lane's pane, which ends with its agent. */
export function runningPane(db: Database, id: string): number | undefined {
  const pane = processOf(db, id)
  return pane && isRunning(pane) ? pane.pid : undefined
}

/** The lane that a session belongs to, with the lane's own session. */
export function requireLane(db: Database, session: Session): { lane: Lane; own: Session } {
  const lane = laneOf(db, session.id)
  const own = lane && sessionById(db, lane.id)
  if (lane && own) return { lane, own }
  throw new HandshakeError(
    'LANE_NOT_FOUND',
    `Session ${session.id} is not in a lane: \`handshake new\` did not start it.`,
    'Go to the terminal that it runs in, or give the name of a lane from `handshake status`.',
  )
}
