import { existsSync } from 'node:fs'
import type { Origin } from '../model/identity.ts'
import type { Session } from '../model/session.ts'
import type { Snapshot } from '../model/snapshot.ts'
import { readBlob } from '../store/blobs.ts'
import { keptOrigin } from '../store/origins.ts'
import { bundleOf } from './bundle.ts'
import { type Finder, originOf } from './origin.ts'

/**
 * What another machine needs of a session's repository. Its snapshot may have been taken `by` a session that it was
 * restored from. What came from elsewhere is passed on as it came, since its paths mean nothing here.
 */
export async function luggageOf(
  app: Finder,
  session: Session,
  taken: { by: string; snapshot: Snapshot } | undefined,
  warn: (message: string) => void,
): Promise<{ origin: Origin | null; bundle?: Buffer }> {
  const origin = keptOrigin(app.db, session.id)?.origin ?? (await ownOrigin(app, session, taken?.snapshot))
  if (!origin || !taken) return { origin }
  const kept = keptOrigin(app.db, taken.by)
  if (kept) return { origin, bundle: kept.bundle ? readBlob(app.db, kept.bundle) : undefined }
  const { root, head } = taken.snapshot
  return {
    origin,
    bundle: await bundleOf(app, { root: existsSync(root) ? root : (session.project ?? root), head }, warn),
  }
}

/** A worktree that has been removed is still known by its project. */
async function ownOrigin(app: Finder, { cwd, project }: Session, snapshot?: Snapshot): Promise<Origin | null> {
  if (!cwd) return null
  if (existsSync(cwd) || !project) return originOf(app, cwd)
  const origin = await originOf(app, project)
  return origin && { ...origin, root: snapshot?.root ?? cwd }
}
