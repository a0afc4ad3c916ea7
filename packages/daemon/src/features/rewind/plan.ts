import type { Environment } from '@handshake/core/environment'
import { uniqueBy } from '@handshake/core/unique'
import type { SnapshotLimits } from '../../model/snapshot.ts'
import { createHashCache } from '../../system/git/hash-cache.ts'
import { type Obstacle, refuseIfAny } from '../../system/git/refusal.ts'
import { openRepository, type Repository } from '../../system/git/repository.ts'
import { takeSnapshot } from '../../system/git/snapshot.ts'
import { isSafePath } from '../../system/git/validate-snapshot.ts'
import { hasBlob, putBlob } from '../../system/store/blobs.ts'
import type { Database } from '../../system/store/database.ts'
import { applySteps } from './apply.ts'
import { type FilePlan, type LeftAlone, planFiles } from './file-plan.ts'
import { planIndex, slotOf } from './index-plan.ts'
import { hiddenPaths, type Moment, momentOf, pathsBetween } from './moment.ts'
import { buildIndex, copyIndex, installIndex } from './next-index.ts'
import type { StagingFolder } from './staging-folder.ts'

/** Checking out a large tree takes far longer than a snapshot may. */
const GIT_TIMEOUT_MS = 10 * 60_000

export interface Means {
  db: Database
  env: Environment
  limits: SnapshotLimits
}

export interface Plan {
  present: Moment
  paths: readonly string[]
  files: FilePlan
  /** The paths whose index entries change. */
  restaged: string[]
  leftAlone: LeftAlone[]
  /** Does all that can be done without touching the tree or the index, and gives the function that does the rest. */
  prepare(): Promise<() => Promise<void>>
}

export function openForWriting(directory: string, env: Environment): Promise<Repository> {
  return openRepository(directory, { env, timeoutMs: GIT_TIMEOUT_MS })
}

/**
 * Plans the way from a worktree's present state to a validated moment, or refuses. `alsoCheck` names clean files that
 * may not be as git would check them out. `amend` changes the moment once the present is known.
 */
export async function planReturn(
  { db, env, limits }: Means,
  staging: StagingFolder,
  moment: Moment,
  { alsoCheck = [], amend }: { alsoCheck?: readonly string[]; amend?(present: Moment): Moment } = {},
): Promise<Plan> {
  const { root, git } = staging
  const copied = copyIndex(staging)
  const blobs = { has: (hash: string) => hasBlob(db, hash), put: (bytes: Buffer) => putBlob(db, bytes) }
  const present = await momentOf(git, await takeSnapshot(root, { env, limits, blobs, cache: createHashCache() }))
  const target = amend?.(present) ?? moment
  const hidden = await hiddenPaths(git)
  const paths = [...new Set([...pathsBetween(present, target), ...alsoCheck.filter((path) => !hidden.has(path))])]
  refuseIfAny(paths.flatMap((path): Obstacle | [] => (isSafePath(path) ? [] : { path, reason: 'unsafe' })))

  const files = await planFiles(db, staging, { present, target, paths })
  const index = await planIndex(db, staging, { present, target, paths })
  // Entries of rewritten files are set again too: git takes a file whose size is not the remembered one for modified.
  const slots = new Map(files.steps.map(({ path }) => [path, slotOf(present, path)]))
  for (const slot of index.steps) slots.set(slot.path, slot)
  refuseIfAny([
    ...[...slots.keys()].flatMap((path): Obstacle | [] => (hidden.has(path) ? { path, reason: 'hidden' } : [])),
    ...files.obstacles,
    ...index.obstacles,
  ])

  return {
    present,
    paths,
    files,
    restaged: index.steps.map(({ path }) => path),
    leftAlone: uniqueBy('path', [...index.leftAlone, ...files.leftAlone]),
    async prepare() {
      if (slots.size === 0) return async () => {}
      await buildIndex(staging, [...slots.values()], index.lostBlobs)
      return async () => {
        await applySteps(root, files.steps)
        await installIndex(staging, copied)
      }
    },
  }
}
