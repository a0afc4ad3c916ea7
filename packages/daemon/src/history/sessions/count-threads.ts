import { archivedAt } from '../../system/store/archives.ts'
import type { Database } from '../../system/store/database.ts'
import { countLoneSessions, listSessions, restoredSessionIds } from '../../system/store/session-queries.ts'
import type { ThreadFilter } from './list-threads.ts'
import { type Thread, threadOf } from './threads.ts'
import { isThreadArchived } from './tidying.ts'

export type Among = Pick<ThreadFilter, 'agent' | 'project' | 'archived'>

/**
 * Gives how many threads `listThreads` has for any filter. Most sessions are a thread each, and SQLite counts those, so
 * only the copies and their origins are looked at.
 */
export function countThreads(db: Database): (filter: Among) => number {
  const counts = new Map<string, number>()
  function add(members: { agent: string; project: string | null }[], archived: boolean, count: number): void {
    const passed = members.flatMap(({ agent, project }): Among[] =>
      project === null ? [{}, { agent }] : [{}, { agent }, { project }, { agent, project }],
    )
    for (const key of new Set(passed.map((filter) => keyOf({ ...filter, archived }))))
      counts.set(key, (counts.get(key) ?? 0) + count)
  }

  for (const group of countLoneSessions(db)) add([group], group.archived === 1, group.count)
  for (const { thread, members } of restoredThreads(db)) {
    const archived = isThreadArchived(db, thread)
    add(archived ? members.filter(({ id }) => archivedAt(db, id) !== undefined) : members, archived, 1)
  }
  return (filter) => counts.get(keyOf(filter)) ?? 0
}

function keyOf({ agent, project, archived = false }: Among): string {
  return JSON.stringify([agent, project, archived])
}

/** Each with those of its sessions that are listed. */
function* restoredThreads(db: Database): Generator<{ thread: Thread; members: Thread['sessions'] }> {
  const sessions = listSessions(db, { ids: restoredSessionIds(db) })
  const left = new Set(sessions.map(({ id }) => id))
  // A thread is found in half the time from its first session.
  for (const session of sessions.toSorted((a, b) => a.startedAt - b.startedAt)) {
    if (!left.has(session.id)) continue
    const thread = threadOf(db, session)
    yield { thread, members: thread.sessions.filter(({ id }) => left.delete(id)) }
  }
}
