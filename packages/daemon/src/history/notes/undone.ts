import type { Database } from '../../system/store/database.ts'
import { sessionById } from '../../system/store/sessions.ts'
import { sessionsBeforeUndos } from '../../system/store/undos.ts'
import { checkpointsOnPath } from '../checkpoints/path.ts'
import { threadOf } from '../sessions/threads.ts'

/** Tells whether a session's checkpoint was made in turns that an undo has taken out of its thread. */
export function undoneCheckpoints(db: Database): (session: string | null, checkpoint: string) => boolean {
  const candidates = new Set(sessionsBeforeUndos(db))
  const kept = new Map<string, Set<string>>()
  return (id, checkpoint) => {
    const session = id !== null && candidates.has(id) && sessionById(db, id)
    if (!session) return false
    const onPath = kept.get(id) ?? new Set(checkpointsOnPath(db, threadOf(db, session).newest).map((each) => each.id))
    kept.set(id, onPath)
    return !onPath.has(checkpoint)
  }
}
