import type { Ancestry } from '../../history/sessions/lineage.ts'
import type { Checkpoint } from '../../model/checkpoint.ts'
import type { Snapshot } from '../../model/snapshot.ts'
import type { Exclusion } from '../../system/exclusion.ts'
import { basesOf, receivedBases } from '../../system/store/bases.ts'
import { checkpointById, checkpointsOf, receivedInProjectOf } from '../../system/store/checkpoints.ts'
import type { Database } from '../../system/store/database.ts'
import { keptOrigin } from '../../system/store/origins.ts'
import { sessionById } from '../../system/store/sessions.ts'
import { readSnapshot } from '../../system/store/snapshots.ts'
import { withoutExcludedFiles, withoutSecretFiles } from '../transfer/secret-files.ts'

const MOST_READ = 50

/**
 * The snapshots whose uncommitted work a checkpoint's may replace: those that it grew out of, and those that came from
 * another machine. To have been sent is not enough, since the other machine may never have taken the files.
 */
export function* supersededSnapshots(
  { db, exclusion }: { db: Database; exclusion: Exclusion },
  ancestry: Ancestry,
  target: Checkpoint,
): Generator<Snapshot> {
  const checkpoints = [
    ...basesOf(db, target).flatMap((id) => checkpointById(db, id) ?? []),
    ...(keptOrigin(db, target.session) ? [] : handedOn(db, ancestry, target)),
    ...receivedInProjectOf(db, target.session, MOST_READ),
  ]
  for (const [id, checkpoint] of new Map(checkpoints.map((each) => [each.snapshot, each.id]))) {
    const snapshot = id && readSnapshot(db, id)
    if (!snapshot) continue
    const sent = receivedBases(db, checkpoint) ? snapshot : withoutExcludedFiles(exclusion, snapshot)
    yield withoutSecretFiles(db, sent).snapshot
  }
}

/** The last checkpoint of each session before another carried it on here. */
function handedOn(db: Database, { lineage }: Ancestry, target: Checkpoint): Checkpoint[] {
  const madeAt = sessionById(db, target.session)?.startedAt ?? 0
  return lineage.flatMap(({ id }, index) => {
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
}
