import { z } from 'zod'
import type { Lane } from '../../model/lane.ts'
import type { Session } from '../../model/session.ts'
import { findAgent } from '../../system/agents/index.ts'
import type { Database } from '../../system/store/database.ts'
import { deleteLaneStart, everySessionOfLane, laneOf, laneStarts } from '../../system/store/lanes.ts'
import { processOf } from '../../system/store/processes.ts'
import { sessionById, updateSession } from '../../system/store/sessions.ts'
import { reportStatus } from '../../system/store/transitions.ts'
import { currentOfLane } from '../sessions/threads.ts'

/** An agent that was given a prompt has saved it by then, unless something on its screen holds it up. */
const SLOWEST_START = 15_000

const ASKS_FIRST = 'not begun: it asks about trust or setup'
const SILENT = 'not begun: see its screen'

/** What it takes to tell whether a lane's agent would stop at a dialog. */
export const LaneStart = z.object({
  env: z.record(z.string(), z.string()),
  options: z.array(z.string()),
  prompted: z.boolean(),
})
export type LaneStart = z.infer<typeof LaneStart>

/** No hook fires and nothing is written while an agent asks whether to trust a folder, so its settings have to tell. */
export function reviewLaneStarts(db: Database): void {
  for (const { lane: id, start } of laneStarts(db)) {
    const [lane, own] = [laneOf(db, id), sessionById(db, id)]
    if (!lane || !own) continue
    const given = LaneStart.safeParse(JSON.parse(start)).data
    const current = currentOfLane(db, lane) ?? own
    const isOver = !given || own.status === 'stopped' || hasBegun(db, lane)
    const reason = isOver ? undefined : holdUp(lane, own, current, given)
    for (const session of everySessionOfLane(db, id)) hold(db, session, session.id === current.id ? reason : undefined)
    if (isOver || !(reason || isExpected(lane, given))) deleteLaneStart(db, id)
  }
}

function hasBegun(db: Database, { id, createdAt }: Lane): boolean {
  return everySessionOfLane(db, id).some(
    (session) =>
      session.id !== id && (processOf(db, session.id) || (session.messageCount > 0 && session.updatedAt > createdAt)),
  )
}

function holdUp(lane: Lane, { agent, cwd }: Session, current: Session, start: LaneStart): string | undefined {
  if (cwd && findAgent(agent)?.runner.stalls?.({ ...start, cwd }).length) return ASKS_FIRST
  if (!isExpected(lane, start)) return undefined
  const isLate = current.status === 'idle' && Date.now() - current.statusSince > SLOWEST_START
  // One dialog may follow another.
  return isLate || isHeld(current) ? SILENT : undefined
}

/** Whether a session of it should turn up. Outside a worktree, none is known to be the lane's without hooks. */
function isExpected({ worktree }: Lane, { prompted }: LaneStart): boolean {
  return prompted && worktree !== null
}

function isHeld({ status, statusReason }: Session): boolean {
  return status === 'waiting' && (statusReason === ASKS_FIRST || statusReason === SILENT)
}

/** Only an idle session is held, and only one that is held is let go. */
function hold(db: Database, session: Session, reason: string | undefined): void {
  if (reason ? session.status !== 'idle' : !isHeld(session)) return
  db.transaction(() => {
    reportStatus(db, session, { status: reason ? 'waiting' : 'idle', reason, time: Date.now() })
    updateSession(db, session)
  })
}
