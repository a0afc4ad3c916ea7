import { HandshakeError } from '@handshake/core/errors'
import type { Checkpoint } from '../../model/checkpoint.ts'
import type { Session } from '../../model/session.ts'
import { omissionsOf } from '../../model/snapshot.ts'
import { checkpointsOf, lastWithSnapshot } from '../../system/store/checkpoints.ts'
import type { Database } from '../../system/store/database.ts'
import type { KeptOrigin } from '../../system/store/origins.ts'
import type { Drift, FileChange } from '../drift/compare.ts'
import { type DriftNeeds, driftOf } from '../drift/drift.ts'
import { seeingCommits, waitingCommits } from '../imported-projects/commits.ts'
import { locate, type Whereabouts } from '../imported-projects/locate.ts'
import type { FinderNeeds } from '../imported-projects/origin.ts'
import { type Ancestry, ancestryOf } from '../sessions/lineage.ts'
import { repositoriesNotHeld } from './held.ts'
import { requireSnapshot } from './resolve.ts'

/** The files that a conversation last saw. A copy that has done nothing yet knows those of its origin up to the copy. */
export function latestWithFiles(db: Database, { lineage }: Ancestry): Checkpoint | undefined {
  return lineage.map(({ id }, index) => lastWithSnapshot(db, id, lineage[index + 1]?.restoredHead)).findLast(Boolean)
}

export function hasFiles(db: Database, session: Session): boolean {
  return latestWithFiles(db, ancestryOf(db, session)) !== undefined
}

export function requireFiles(db: Database, session: Session): Checkpoint {
  const found = latestWithFiles(db, ancestryOf(db, session))
  if (found) return found
  const problem = checkpointsOf(db, session.id, 1)[0]?.problem ?? ''
  throw new HandshakeError(
    'NO_SNAPSHOT',
    `Session ${session.id} has no snapshot to compare with. ${problem}`.trim(),
    'Take one with `handshake checkpoint`, in a git repository.',
  )
}

/** A checkpoint against a worktree, which need not have the commits that came with it from another machine. */
export async function driftIn(
  needs: DriftNeeds,
  checkpoint: Checkpoint,
  kept: KeptOrigin | undefined,
  options: { dir: string; patch?: boolean },
): Promise<Drift> {
  const snapshot = requireSnapshot(needs.db, checkpoint)
  const commits = await waitingCommits(needs, kept, snapshot, options.dir)
  const drift = await seeingCommits(needs, commits, (needs) => driftOf(needs, snapshot, options))
  const unsent = new Set(kept ? omissionsOf(snapshot).map(({ path }) => path) : [])
  const neverCame = ({ path, change }: FileChange): boolean => change === 'deleted' && unsent.has(path)
  const missing = drift.changed.filter(neverCame).map(({ path }) => ({ path, reason: 'left on the other machine' }))
  return {
    ...drift,
    changed: drift.changed.filter((each) => !neverCame(each)),
    unknown: [...drift.unknown, ...missing, ...repositoriesNotHeld(needs.db, checkpoint, snapshot)],
  }
}

/** Drift for those who can do without it: a repository that is gone or broken gives the reason instead. */
export async function driftSince(
  needs: DriftNeeds & FinderNeeds,
  ancestry: Ancestry,
  whereabouts: Whereabouts,
  checkpoint = latestWithFiles(needs.db, ancestry),
): Promise<{ drift: Drift | null; problem?: string }> {
  if (!checkpoint?.snapshot) return { drift: null }
  const kept = ancestry.origins.get(checkpoint.session)
  try {
    const dir =
      (await locate(needs, checkpoint.session, kept, whereabouts)) ?? requireSnapshot(needs.db, checkpoint).root
    return { drift: await driftIn(needs, checkpoint, kept, { dir }) }
  } catch (error) {
    if (error instanceof HandshakeError) return { drift: null, problem: error.message }
    throw error
  }
}
