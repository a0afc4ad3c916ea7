import { conversationOf, lineageOf } from '../../history/sessions/lineage.ts'
import type { Session } from '../../model/session.ts'
import type { Database } from '../../system/store/database.ts'
import { importOf, markCarriedUpTo } from '../../system/store/imports.ts'
import { sessionByNativeId, updateSession } from '../../system/store/sessions.ts'
import { placeOfEntry } from '../../system/store/tree.ts'
import { pathTo, withKeys } from './keys.ts'

/**
 * Links an imported session to the one that it was restored from, if that is here. Once the origin has all the turns
 * that were inherited, it stands in for them, as it does for a copy that was restored on this machine.
 */
export function linkToOrigin(db: Database, session: Session): void {
  const named = importOf(db, session.id)?.restoredFrom
  const origin = named && sessionByNativeId(db, named.agent, named.nativeId)
  if (!origin || session.restoredHead !== null || lineageOf(db, origin).some(({ id }) => id === session.id)) return
  session.restoredFrom = origin.id
  const copy = named.key && placeOfEntry(db, session.id, named.key)
  const original = named.key && copy ? placeIn(db, origin, named.key) : undefined
  if (copy && original) {
    session.restoredHead = original
    markCarriedUpTo(db, session.id, copy)
  }
  updateSession(db, session)
}

/** The message of the origin's own at which its conversation has this key. */
function placeIn(db: Database, origin: Session, key: string): number | undefined {
  const id = placeOfEntry(db, origin.id, key) ?? pathTo(db, origin, key)?.path.at(-1)?.message.id
  return id && withKeys(conversationOf(db, origin, id)).at(-1)?.key === key ? id : undefined
}

/** The key of the last message that two sessions' conversations share. */
export function lastShared(db: Database, own: Session, imported: Session): string | null {
  const keyed = withKeys(conversationOf(db, own))
  return keyed.findLast(({ key }) => placeOfEntry(db, imported.id, key) !== undefined)?.key ?? null
}
