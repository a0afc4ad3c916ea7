import type { Checkpoint } from '../../model/checkpoint.ts'
import type { Snapshot } from '../../model/snapshot.ts'
import { lastWithSnapshot, snapshotOf } from '../../system/store/checkpoints.ts'
import type { Database } from '../../system/store/database.ts'
import { sessionById } from '../../system/store/sessions.ts'
import { threadOf } from '../sessions/threads.ts'

/** The repositories of a folder that the latest snapshots of some sessions name. */
export function heldBy(db: Database, sessions: readonly { id: string }[]): Set<string> {
  const latest = sessions.map(({ id }) => snapshotOf(db, lastWithSnapshot(db, id)))
  const named = latest.flatMap((snapshot) => [...(snapshot?.repositories ?? []), ...(snapshot?.unread ?? [])])
  return new Set(named.map(({ path }) => path))
}

/** The repositories of a folder that a checkpoint's thread has touched, and that its snapshot lacks. */
export function repositoriesNotHeld(
  db: Database,
  checkpoint: Checkpoint,
  { repositories }: Snapshot,
): { path: string; reason: string }[] {
  const session = repositories && sessionById(db, checkpoint.session)
  if (!session) return []
  const touched = heldBy(db, threadOf(db, session).sessions)
  for (const { path } of repositories) touched.delete(path)
  return Array.from(touched, (path) => ({ path, reason: 'the checkpoint does not hold this repository' }))
}
