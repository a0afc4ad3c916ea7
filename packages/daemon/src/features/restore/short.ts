import { lineageOf, withDescendants } from '../../history/sessions/lineage.ts'
import type { Session } from '../../model/session.ts'
import { rawBytesOf } from '../../system/store/chunks.ts'
import type { Database } from '../../system/store/database.ts'
import { subagentsOf } from '../../system/store/sessions.ts'

/** Up to here, the size adds less to the wait of other requests than running the code for the first time does. */
const SHORT_BYTES = 512 * 1024

/** Whether all that a restore could read of a session is too little to be worth starting a thread for. */
export function isShort(db: Database, session: Session): boolean {
  const subagents = withDescendants([session], (each) => subagentsOf(db, each)).slice(1)
  let room = SHORT_BYTES
  return [...lineageOf(db, session), ...subagents].every(({ id }) => {
    room -= rawBytesOf(db, id)
    return room >= 0
  })
}
