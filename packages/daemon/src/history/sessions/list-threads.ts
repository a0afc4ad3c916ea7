import { uniqueBy } from '@handshake/core/unique'
import type { Session } from '../../model/session.ts'
import { archivedSessions } from '../../system/store/archives.ts'
import type { Database } from '../../system/store/database.ts'
import { pinnedSessions } from '../../system/store/pins.ts'
import { listSessions, type SessionFilter } from '../../system/store/session-queries.ts'
import { type Thread, threadOf } from './threads.ts'
import { isThreadArchived } from './tidying.ts'

const FIRST_PAGE = 32

export interface ThreadFilter extends SessionFilter {
  /** Only the archived ones, which are otherwise left out. */
  archived?: boolean
}

/** The threads that have a session that passes the filter: pinned ones first, and then by their last activity. */
export function listThreads(db: Database, { archived = false, offset = 0, limit, ...filter }: ThreadFilter): Thread[] {
  const end = limit === undefined ? Number.POSITIVE_INFINITY : offset + limit
  const threads: Thread[] = []
  const seen = new Set<string>()
  for (const session of candidates(db, filter, archived)) {
    if (threads.length >= end) break
    if (seen.has(session.id)) continue
    const thread = threadOf(db, session)
    for (const { id } of thread.sessions) seen.add(id)
    if (isThreadArchived(db, thread) === archived) threads.push(thread)
  }
  return threads.slice(offset)
}

function* candidates(db: Database, filter: SessionFilter, archived: boolean): Generator<Session> {
  if (archived) return yield* listSessions(db, { ...filter, ids: archivedSessions(db) })
  yield* listSessions(db, { ...filter, ids: pinnedMembers(db) })
  for (let [offset, limit] = [0, FIRST_PAGE]; ; [offset, limit] = [offset + limit, limit * 4]) {
    const page = listSessions(db, { ...filter, offset, limit })
    yield* page
    if (page.length < limit) return
  }
}

/** With the copies that were made since the pin. */
function pinnedMembers(db: Database): string[] {
  const threads = listSessions(db, { ids: pinnedSessions(db) }).map((session) => threadOf(db, session))
  return uniqueBy('id', threads).flatMap(({ sessions }) => sessions.map(({ id }) => id))
}
