import { compactionSteps } from '../../packages/daemon/src/system/store/compaction.ts'
import type { Database } from '../../packages/daemon/src/system/store/database.ts'

/** Compacts a session, however recent it is. */
export function compactSession(db: Database, session: string): void {
  for (const { write } of compactionSteps(db, session)) db.transaction(write)
}
