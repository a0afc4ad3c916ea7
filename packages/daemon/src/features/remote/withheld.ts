import { directoryHere } from '../../history/imported-projects/locate.ts'
import { lineageOf, withDescendants } from '../../history/sessions/lineage.ts'
import type { Session } from '../../model/session.ts'
import type { Exclusion } from '../../system/exclusion.ts'
import type { Database } from '../../system/store/database.ts'
import { sessionByNativeId } from '../../system/store/sessions.ts'

interface Needs {
  db: Database
  exclusion: Exclusion
}

/** Whether a session worked in a directory that is excluded now, or is a subagent, at any depth, of one that did. */
export function isExcluded({ db, exclusion }: Needs, session: Session): boolean {
  if (exclusion.isEmpty()) return false
  const parentOf = ({ agent, parentNativeId }: Session): Session[] =>
    [parentNativeId ? sessionByNativeId(db, agent, parentNativeId) : undefined].flatMap((parent) => parent ?? [])
  return withDescendants([session], parentOf).some((each) => exclusion.covers(directoryHere(db, each), each.project))
}

export function inheritsExcluded(needs: Needs, session: Session): boolean {
  return lineageOf(needs.db, session)
    .slice(0, -1)
    .some((origin) => isExcluded(needs, origin))
}
