import { uniqueBy } from '@handshake/core/unique'
import type { Session } from '../../model/session.ts'
import type { Database } from '../../system/store/database.ts'
import { laneOf, sessionsOfLane } from '../../system/store/lanes.ts'
import { sessionById, sessionByNativeId } from '../../system/store/sessions.ts'
import { withDescendants } from '../sessions/lineage.ts'
import { threadOf } from '../sessions/threads.ts'

/** The sessions whose notes are a session's own: its thread, what that was restored or forked from, and their lanes. */
export function sessionsSharingNotes(db: Database, session: Session, thread = threadOf(db, session)): Session[] {
  const related = withDescendants(thread.sessions, ({ agent, restoredFrom, forkedFrom }) =>
    [restoredFrom && sessionById(db, restoredFrom), forkedFrom && sessionByNativeId(db, agent, forkedFrom)].flatMap(
      (each) => each || [],
    ),
  )
  const inLanes = related.flatMap(({ id }) => {
    const lane = laneOf(db, id)
    return lane ? sessionsOfLane(db, lane) : []
  })
  return uniqueBy('id', [session, ...related, ...inLanes])
}
