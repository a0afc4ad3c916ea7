import { ancestry } from '@handshake/core/processes'
import type { Lane } from '../model/lane.ts'
import type { Session } from '../model/session.ts'
import type { Database } from '../store/database.ts'
import { addLaneSession, laneOf, liveLanes } from '../store/lanes.ts'
import { processOf } from '../store/processes.ts'

/** Some agents write their times in whole seconds. */
const ROUNDING = 1000

/** Puts a session in the live lane in whose own worktree it began. */
export function tieByWorktree(db: Database, { id, cwd, startedAt }: Session): void {
  const lane = candidates(db, id).find(
    ({ worktree, createdAt }) => worktree && `${cwd}/`.startsWith(`${worktree}/`) && startedAt >= createdAt - ROUNDING,
  )
  if (lane) addLaneSession(db, lane.id, id)
}

/** Puts a session in the live lane under whose pane it runs. In a shared directory, nothing else tells. */
export function tieByProcess(db: Database, { id }: Session): void {
  const lanes = candidates(db, id)
  const agent = lanes.length > 0 ? processOf(db, id) : undefined
  if (!agent) return
  const above = [...ancestry(agent.pid)]
  const lane = lanes.find((each) => {
    const pane = processOf(db, each.id)
    return above.some(({ pid, started }) => pid === pane?.pid && started === pane.started)
  })
  if (lane) addLaneSession(db, lane.id, id)
}

function candidates(db: Database, session: string): Lane[] {
  const lanes = liveLanes(db)
  return lanes.length > 0 && laneOf(db, session) ? [] : lanes
}
