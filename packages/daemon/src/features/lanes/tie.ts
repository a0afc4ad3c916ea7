import { ancestry } from '@handshake/core/processes'
import type { Lane } from '../../model/lane.ts'
import type { Session } from '../../model/session.ts'
import type { Database } from '../../system/store/database.ts'
import { addLaneSession, laneOf, liveLanes } from '../../system/store/lanes.ts'
import { processOf } from '../../system/store/processes.ts'
import { updateSession } from '../../system/store/sessions.ts'
import { reportStatus } from '../../system/store/transitions.ts'

/** Some agents write their times in whole seconds. */
const ROUNDING = 1000

/** Puts a session in the live lane that it belongs to, if there is one and it has none yet. */
export function tieToLane(db: Database, session: Session): void {
  const lanes = liveLanes(db)
  if (lanes.length === 0 || laneOf(db, session.id)) return
  const lane = underWhosePane(db, lanes, session) ?? inWhoseWorktree(lanes, session)
  if (lane) addLaneSession(db, lane.id, session.id)
}

/** Puts a session in the lane that has resumed it, whichever it was in before. */
export function moveToLane(db: Database, lane: string, session: Session): void {
  db.transaction(() => {
    addLaneSession(db, lane, session.id)
    if (session.status !== 'stopped') return
    reportStatus(db, session, { status: 'idle', time: Date.now() })
    updateSession(db, session)
  })
}

/** In a shared directory, nothing else tells. */
function underWhosePane(db: Database, lanes: readonly Lane[], { id }: Session): Lane | undefined {
  const agent = processOf(db, id)
  const above = agent ? [...ancestry(agent.pid)] : []
  return lanes.find((lane) => {
    const pane = processOf(db, lane.id)
    return above.some(({ pid, started }) => pid === pane?.pid && started === pane.started)
  })
}

function inWhoseWorktree(lanes: readonly Lane[], { cwd, startedAt }: Session): Lane | undefined {
  return lanes.findLast(
    ({ worktree, createdAt }) => worktree && `${cwd}/`.startsWith(`${worktree}/`) && startedAt >= createdAt - ROUNDING,
  )
}
