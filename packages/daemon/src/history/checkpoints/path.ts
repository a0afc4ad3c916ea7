import type { Checkpoint } from '../../model/checkpoint.ts'
import type { Session } from '../../model/session.ts'
import { checkpointsOfAll } from '../../system/store/checkpoints.ts'
import type { Database } from '../../system/store/database.ts'
import { lineageOf } from '../sessions/lineage.ts'
import { threadOf } from '../sessions/threads.ts'

/**
 * The checkpoints on the way to where a session's thread has got to, newest first. Turns that a copy left behind are
 * not on it. The files that a rewind saved always are, since they may be the only copy.
 */
export function checkpointsOnPath(db: Database, session: Session): Checkpoint[] {
  const thread = threadOf(db, session)
  const lineage = lineageOf(db, thread.path.some(({ id }) => id === session.id) ? thread.newest : session)
  const ends = new Map(lineage.map(({ id }, index) => [id, lineage[index + 1]?.restoredHead ?? null]))
  const members = new Set(thread.sessions.map(({ id }) => id))

  return checkpointsOfAll(db, [...members, ...ends.keys()]).filter(({ session, kind, head }) => {
    if (kind === 'undo') return members.has(session)
    const end = ends.get(session)
    if (end === undefined || end === null) return end === null
    // One that was taken before a prompt belongs to the turn after its head.
    return kind === 'prompt' ? (head ?? 0) < end : (head ?? 0) <= end
  })
}
