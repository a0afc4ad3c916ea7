import { lineageOf, withDescendants } from '../../history/sessions/lineage.ts'
import type { Session } from '../../model/session.ts'
import { rawBytesOf } from '../../system/store/chunks.ts'
import type { Database } from '../../system/store/database.ts'
import { subagentsOf } from '../../system/store/sessions.ts'

/** Restoring this much holds requests up for about as long as saving it did. */
const SHORT_BYTES = 2 ** 20

/** Whether all that a restore could read of a session is too little to be worth starting a thread for. */
export function isShort(db: Database, session: Session): boolean {
  const subagents = withDescendants([session], (each) => subagentsOf(db, each)).slice(1)
  let room = SHORT_BYTES
  return [...lineageOf(db, session), ...subagents].every(({ id }) => {
    room -= rawBytesOf(db, id)
    return room >= 0
  })
}
