import { archivedSessions } from '../../system/store/archives.ts'
import type { Database } from '../../system/store/database.ts'
import { countSessions, listSessions, restoredSessionIds } from '../../system/store/session-queries.ts'
import { type Thread, threadOf } from './threads.ts'
import { isThreadArchived } from './tidying.ts'

export interface ThreadCounts {
  /** Without the archived ones. */
  threads: number
  archived: number
  /** How many threads `listThreads` gives for an agent or a project that has so many sessions. */
  among(column: 'agent' | 'project', value: string, sessions: number): number
}

/** Most sessions are a thread each, so only the copies, their origins and the archived ones are looked at. */
export function countThreads(db: Database): ThreadCounts {
  const threads = new Map<string, Thread>()
  const members = listSessions(db, { ids: [...restoredSessionIds(db), ...archivedSessions(db)] })
  // A thread is found in half the time from its first session.
  for (const session of members.toSorted((a, b) => a.startedAt - b.startedAt)) {
    if (threads.has(session.id)) continue
    const thread = threadOf(db, session)
    for (const { id } of thread.sessions) threads.set(id, thread)
  }
  const archived = new Set([...new Set(threads.values())].filter((thread) => isThreadArchived(db, thread)))

  /** By how many these sessions outnumber their threads that are listed. */
  function surplus(sessions: typeof members): number {
    const theirs = new Set(sessions.flatMap(({ id }) => threads.get(id) ?? []))
    return sessions.length - [...theirs].filter((thread) => !archived.has(thread)).length
  }

  return {
    threads: countSessions(db) - surplus(members),
    archived: archived.size,
    among: (column, value, sessions) => sessions - surplus(members.filter((member) => member[column] === value)),
  }
}
