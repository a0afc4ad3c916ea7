import { foldersAbove } from '../../model/snapshot.ts'
import { SUBMODULE_MODE } from '../../system/git/modes.ts'
import type { Obstacle } from '../../system/git/refusal.ts'
import type { Database } from '../../system/store/database.ts'
import { type Replica, replicate } from './checkout.ts'
import { type DiskFile, fileAt, isAlike, statsOf, walk } from './disk.ts'
import type { Moment } from './moment.ts'
import type { StagingFolder } from './staging-folder.ts'
import { unrecordedAmong } from './unrecorded-paths.ts'

/** With nothing `after` it, a step deletes. */
export interface FileStep {
  path: string
  before: DiskFile | undefined
  after: Buffer | undefined
}

export interface LeftAlone {
  path: string
  reason: string
}

export interface FilePlan {
  steps: FileStep[]
  /** What is now at each path that was looked at. */
  found: Map<string, DiskFile>
  leftAlone: LeftAlone[]
  obstacles: Obstacle[]
}

export interface Journey {
  present: Moment
  target: Moment
  paths: readonly string[]
}

/** Works out what to write and delete, and makes the new files ready. It changes nothing in the tree. */
export async function planFiles(db: Database, staging: StagingFolder, journey: Journey): Promise<FilePlan> {
  const { present, target, paths } = journey
  const plan: FilePlan = { steps: [], found: new Map(), leftAlone: [], obstacles: [] }
  for (const path of paths) {
    const file = await fileAt(staging.root, path)
    if (file) plan.found.set(path, file)
  }
  const replicas = await replicate(db, staging, target, paths)
  const unnamed = [...plan.found.keys()].filter((path) => !target.changes.has(path) && !target.committed.has(path))
  const unrecorded = await unrecordedAmong(db, staging, target, unnamed)

  for (const path of paths.filter((each) => !replicas.has(each))) {
    const before = plan.found.get(path)
    const isForeign = isRepository(present, path) || (before && isInNestedRepository(staging.root, path))
    const reason =
      whyOnlyNamed(target, path) ??
      unrecorded.get(path) ??
      (isForeign ? 'repository' : before && !isSeen(present, path) ? 'ignored' : undefined)
    if (reason) plan.leftAlone.push({ path, reason })
    else if (before) plan.steps.push({ path, before, after: undefined })
  }

  const deleted = new Map(plan.steps.map(({ path, before }) => [path, before]))
  const respelled = new Set(plan.steps.map(({ path, before }) => `${before?.stamp} ${path.toLowerCase()}`))
  for (const [path, replica] of replicas) {
    // Where the file system folds case, the file found here may be one that is deleted under its other spelling.
    const found = plan.found.get(path)
    const before = respelled.has(`${found?.stamp} ${path.toLowerCase()}`) ? undefined : found
    if (before && isAlike(before, replica)) continue
    const obstacle =
      before && !isSeen(present, path) ? { path, reason: 'ignored' as const } : inTheWay(staging.root, path, deleted)
    addWrite(plan, { path, before }, replica, obstacle)
  }
  return plan
}

function addWrite(plan: FilePlan, step: Omit<FileStep, 'after'>, replica: Replica, obstacle?: Obstacle): void {
  if (obstacle) plan.obstacles.push(obstacle)
  else if ('lacking' in replica) plan.obstacles.push({ path: step.path, reason: replica.lacking })
  else plan.steps.push({ ...step, after: replica.location })
}

function isRepository({ changes, committed }: Moment, path: string): boolean {
  const state = changes.get(path)?.worktree
  return state ? state.kind === 'repository' : committed.get(path)?.mode === SUBMODULE_MODE
}

/** Git goes on reporting the files of a tracked folder after a repository has been made in it. */
function isInNestedRepository(root: string, path: string): boolean {
  return foldersAbove(path).some((folder) => statsOf(root, `${folder}/.git`))
}

function whyOnlyNamed(moment: Moment, path: string): string | undefined {
  if (isRepository(moment, path)) return 'repository'
  const state = moment.changes.get(path)?.worktree
  if (state?.kind === 'unknown') return state.reason
  return state && 'content' in state && 'omitted' in state.content ? state.content.omitted : undefined
}

/** Whether the file at a path is tracked, or named as untracked. */
function isSeen({ changes, committed }: Moment, path: string): boolean {
  const state = changes.get(path)?.worktree
  return state ? !(state.kind === 'unknown' && state.reason === 'ignored') : committed.has(path)
}

/** What would still keep a file from being written at a path, once the deletions are done. */
function inTheWay(root: string, path: string, deleted: ReadonlyMap<string, unknown>): Obstacle | undefined {
  for (const folder of foldersAbove(path)) {
    const stats = statsOf(root, folder)
    if (!stats || deleted.has(folder)) return undefined
    if (!stats.isDirectory()) return { path: folder, reason: 'not-folder' }
    if (statsOf(root, `${folder}/.git`)) return { path: folder, reason: 'repository' }
  }
  if (!statsOf(root, path)?.isDirectory()) return undefined
  if (statsOf(root, `${path}/.git`)) return { path, reason: 'repository' }
  for (const inside of walk(root, path)) {
    if (!inside.isFolder && !deleted.has(inside.path)) return { path: inside.path, reason: 'ignored' }
  }
  return undefined
}
