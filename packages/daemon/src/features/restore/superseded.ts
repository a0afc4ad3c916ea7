import type { Ancestry } from '../../history/sessions/lineage.ts'
import type { Checkpoint } from '../../model/checkpoint.ts'
import type { Snapshot } from '../../model/snapshot.ts'
import { checkpointsOf, travelledWith } from '../../system/store/checkpoints.ts'
import type { Database } from '../../system/store/database.ts'
import { keptOrigin } from '../../system/store/origins.ts'
import { sessionById } from '../../system/store/sessions.ts'
import { readSnapshot } from '../../system/store/snapshots.ts'
import { withoutSecretFiles } from '../transfer/secret-files.ts'

const MOST_READ = 50

/**
 * The snapshots whose uncommitted work a checkpoint's may replace: those that came from another machine, those that
 * this one pushed before it, and the last of each session here before another carried it on. What a session here did
 * after that is new to the checkpoint, pushed or not.
 */
export function* supersededSnapshots(db: Database, { lineage }: Ancestry, target: Checkpoint): Generator<Snapshot> {
  // An imported copy starts with the first turn that it inherited, so its own first checkpoint tells when it was made.
  const madeAt = keptOrigin(db, target.session)
    ? (checkpointsOf(db, target.session).at(-1) ?? target).createdAt
    : (sessionById(db, target.session)?.startedAt ?? 0)
  const handedOn = lineage.flatMap(({ id }, index) => {
    const next = lineage[index + 1]
    if (!next || id === target.session) return []
    const isBefore = ({ kind, snapshot, head, createdAt }: Checkpoint): boolean => {
      const end = next.restoredHead ?? 0
      // One that was taken before a prompt belongs to the turn after its head.
      const isCarried = kind === 'prompt' ? (head ?? 0) < end : (head ?? 0) <= end
      return isCarried && kind !== 'undo' && snapshot !== null && createdAt <= madeAt
    }
    return checkpointsOf(db, id).find(isBefore) ?? []
  })
  const travelled = travelledWith(db, target.session, MOST_READ).filter(
    ({ session, createdAt }) =>
      keptOrigin(db, session) || (createdAt <= target.createdAt && !lineage.some(({ id }) => id === session)),
  )
  for (const id of new Set([...handedOn.reverse(), ...travelled].map(({ snapshot }) => snapshot))) {
    const snapshot = id && readSnapshot(db, id)
    if (snapshot) yield withoutSecretFiles(db, snapshot).snapshot
  }
}
