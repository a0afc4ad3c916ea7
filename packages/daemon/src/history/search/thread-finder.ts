import type { Session } from '../../model/session.ts'
import type { Database } from '../../system/store/database.ts'
import { sessionById, sessionByNativeId } from '../../system/store/sessions.ts'
import { type Thread, threadOf } from '../sessions/threads.ts'
import type { Place } from './places.ts'

export type ThreadFinder = (place: Place) => Thread | undefined

/** What a subagent says belongs to the thread that started it. */
export function threadFinder(db: Database): ThreadFinder {
  const threads = new Map<string, Thread | undefined>()
  return ({ session: id }) => {
    if (id === null) return undefined
    if (!threads.has(id)) {
      const session = sessionById(db, id)
      threads.set(id, session && threadOf(db, topmost(db, session)))
    }
    return threads.get(id)
  }
}

/** What hits are grouped by: their thread, or the project of a note that has none. */
export function groupOf(place: Place, thread: Thread | undefined): string {
  return thread?.id ?? `notes:${place.kind === 'note' && place.note.project}`
}

function topmost(db: Database, session: Session, visited: readonly string[] = []): Session {
  const parent = session.parentNativeId && sessionByNativeId(db, session.agent, session.parentNativeId)
  return parent && !visited.includes(parent.id) ? topmost(db, parent, [...visited, session.id]) : session
}
