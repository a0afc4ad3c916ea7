import { existsSync } from 'node:fs'
import type { Origin } from '../../model/identity.ts'
import type { Session } from '../../model/session.ts'
import type { Snapshot } from '../../model/snapshot.ts'
import { readBlob } from '../../system/store/blobs.ts'
import { keptOrigin } from '../../system/store/origins.ts'
import { bundleOf } from './bundle.ts'
import { type FinderNeeds, originOf } from './origin.ts'

/**
 * What another machine needs of a session's repository. Its snapshot may have been taken `by` a session that it was
 * restored from. What came from elsewhere is passed on as it came, since its paths mean nothing here.
 */
export async function repositoryBundleOf(
  needs: FinderNeeds,
  session: Session,
  taken: { by: string; snapshot: Snapshot } | undefined,
  warn: (message: string) => void,
): Promise<{ origin: Origin | null; bundle?: Buffer }> {
  const origin = keptOrigin(needs.db, session.id)?.origin ?? (await ownOrigin(needs, session, taken?.snapshot))
  if (!origin || !taken) return { origin }
  const kept = keptOrigin(needs.db, taken.by)
  if (kept) return { origin, bundle: kept.bundle ? readBlob(needs.db, kept.bundle) : undefined }
  const { root, head } = taken.snapshot
  return {
    origin,
    bundle: await bundleOf(needs, { root: existsSync(root) ? root : (session.project ?? root), head }, warn),
  }
}

/** A worktree that has been removed is still known by its project. */
async function ownOrigin(needs: FinderNeeds, { cwd, project }: Session, snapshot?: Snapshot): Promise<Origin | null> {
  if (!cwd) return null
  if (existsSync(cwd) || !project) return originOf(needs, cwd)
  const origin = await originOf(needs, project)
  return origin && { ...origin, root: snapshot?.root ?? cwd }
}
