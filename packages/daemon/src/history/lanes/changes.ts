import { HandshakeError } from '@handshake/core/errors'
import type { Snapshot } from '../../model/snapshot.ts'
import { worktreeRoot } from '../../system/git/project.ts'
import { compareSnapshots, type Drift } from '../drift/compare.ts'
import { type DriftNeeds, driftOf, gitOnDemand } from '../drift/drift.ts'
import type { Site } from './site.ts'
import { readWork, type Work } from './work.ts'

export async function requireWork({ env }: Pick<DriftNeeds, 'env'>, site: Site): Promise<Work> {
  const { lane, directory } = site
  if (directory && !worktreeRoot(directory)) {
    throw new HandshakeError(
      'NO_REPOSITORY',
      `The lane ${lane.name} works in ${directory}, which is not in a git repository.`,
      `\`handshake log ${site.reference}\` lists its checkpoints.`,
    )
  }
  const work = await readWork(site, { env })
  if (work) return work
  throw directory
    ? new HandshakeError('LANE_REFUSED', `${directory} has no commits yet.`, 'Make a first commit.')
    : new HandshakeError(
        'LANE_REFUSED',
        `The worktree of ${lane.name} is gone, and so is its branch ${lane.branch}.`,
        `\`handshake log ${site.reference}\` lists the checkpoints that were saved of it.`,
      )
}

/** A lane's base against its files now, or against its branch once its worktree is gone. */
export function changesOf(
  needs: DriftNeeds,
  { project, directory }: Site,
  { tip, branch, committed }: Work,
  patch: boolean | undefined,
): Promise<Drift> {
  const root = directory ?? project
  const at = (head: string): Snapshot => ({ root, head, branch, operation: null, changes: [], unlisted: [] })
  if (directory) return driftOf(needs, at(committed.base), { patch })
  const sources = { git: gitOnDemand(root, { env: needs.env }), stored: () => undefined }
  return compareSnapshots(sources, at(committed.base), at(tip), { patch })
}
