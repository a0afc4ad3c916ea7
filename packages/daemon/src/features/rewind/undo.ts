import { lstatSync } from 'node:fs'
import type { ChangedPath, Snapshot, SnapshotLimits, WorktreeState } from '../../model/snapshot.ts'
import { refusals } from '../../system/git/allowance.ts'
import { type Obstacle, refuseIfAny } from '../../system/git/refusal.ts'
import { readFound } from '../../system/git/worktree-file.ts'
import { putBlob } from '../../system/store/blobs.ts'
import { replicate } from './checkout.ts'
import { type DiskFile, isAlike } from './disk.ts'
import type { Means, Plan } from './plan.ts'
import type { StagingFolder } from './staging-folder.ts'
import { unrecordedAmong } from './unrecorded-paths.ts'

/**
 * The present, with what an ordinary snapshot leaves out and an exact undo needs: clean files that a checkout would not
 * reproduce, and the absence of files in places that it does not look at. Refuses if anything to be replaced is unsaved.
 */
export async function undoSnapshot(
  means: Means,
  staging: StagingFolder,
  { present, paths, files }: Plan,
): Promise<Snapshot> {
  const replaced = new Set(files.steps.flatMap(({ path, before }) => (before ? path : [])))
  const clean = paths.filter((path) => present.committed.has(path) && !present.changes.has(path))
  const replicas = await replicate(means.db, staging, present, clean)
  const added: ChangedPath[] = []
  const obstacles: Obstacle[] = []

  for (const [path, file] of files.found) {
    const replica = replicas.get(path)
    if (replica && !('location' in replica && isAlike(file, replica))) {
      const worktree = await store(means, file)
      if (worktree) added.push({ path, inHead: true, index: { kind: 'unchanged' }, worktree })
      else if (replaced.has(path)) obstacles.push({ path, reason: 'unsaved' })
    } else if (!replica && replaced.has(path)) {
      const reason = whyUnsaved(file, present.changes.get(path)?.worktree)
      if (reason) obstacles.push({ path, reason })
    }
  }
  refuseIfAny(obstacles)

  const created = files.steps.flatMap(({ path, before }) =>
    before || present.changes.has(path) || present.committed.has(path) ? [] : path,
  )
  for (const path of (await unrecordedAmong(means.db, staging, present, created)).keys()) {
    added.push({ path, inHead: false, index: { kind: 'unchanged' }, worktree: { kind: 'absent' } })
  }
  const changes = [...present.snapshot.changes, ...added].sort((a, b) => (a.path < b.path ? -1 : 1))
  return { ...present.snapshot, changes }
}

/** Files from another commit come back as staged changes, which the undo must in turn save before it replaces them. */
export function limitsOnUndo({ present, files }: Plan, target: Snapshot, limits: SnapshotLimits): string[] {
  if (present.snapshot.head === target.head) return []
  const written = files.steps.flatMap(({ path, after }) =>
    after ? { path, size: lstatSync(after).size, tracked: true } : [],
  )
  const staged = written.map((claim) => ({ ...claim }))
  if (refusals([...written, ...staged], limits).size === 0) return []
  return ['The files that come back are more than a snapshot holds. To undo this rewind, run `git stash` first.']
}

function whyUnsaved(file: DiskFile, saved: WorktreeState | undefined): Obstacle['reason'] | undefined {
  if (!saved || !('content' in saved) || !('hash' in saved.content)) return 'unsaved'
  return saved.content.hash === file.hash ? undefined : 'changing'
}

async function store({ db, limits }: Means, file: DiskFile): Promise<WorktreeState | undefined> {
  const bytes = await readFound(file, limits.maxFileBytes)
  if (!bytes) return undefined
  const content = { size: bytes.length, hash: await putBlob(db, bytes) }
  return file.isLink ? { kind: 'symlink', content } : { kind: 'file', mode: file.mode, content }
}
