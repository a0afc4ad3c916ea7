import { ObjectId } from '../../model/identity.ts'
import { type ChangedPath, foldersAbove, pathBytes, pathFromBytes, type Snapshot } from '../../model/snapshot.ts'
import { EXECUTABLE_MODE, FILE_MODE, LINK_MODE, SUBMODULE_MODE } from './modes.ts'
import { missingCommits } from './objects.ts'
import { type Obstacle, refusal, refuseIfAny } from './refusal.ts'
import type { Git } from './run.ts'

const INDEX_MODES = [FILE_MODE, EXECUTABLE_MODE, LINK_MODE, SUBMODULE_MODE]
const IGNORED_BY_HFS = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g
/** NTFS also knows a folder by its short name, drops trailing dots and spaces, and starts a stream's name at a colon. */
const GIT_FOLDER = /^(?:\.git|git~1)[. ]*(?::|$)/i

/** Whether a path stays inside the tree and out of every .git, on any file system. */
export function isSafePath(path: string): boolean {
  // A lone surrogate stands for one byte, which must not be a dot or a slash in disguise.
  if (path.includes('\0') || pathFromBytes(pathBytes(path)) !== path) return false
  const names = path.split('/')
  if (names.some((name) => ['', '.', '..'].includes(name))) return false
  return !path.split(/[/\\]/).some((name) => GIT_FOLDER.test(name.replace(IGNORED_BY_HFS, '')))
}

function isSound({ index }: ChangedPath): boolean {
  if (!('entries' in index)) return true
  const stages = index.kind === 'staged' ? [0] : [1, 2, 3]
  return index.entries.every(
    ({ oid, mode, stage }) => ObjectId.safeParse(oid).success && INDEX_MODES.includes(mode) && stages.includes(stage),
  )
}

/** A snapshot may come from anyone. Nothing in it reaches git or the disk before it has passed here. */
export async function validateSnapshot(git: Git, { head, changes }: Snapshot): Promise<void> {
  const files = new Set(changes.flatMap(({ path, worktree }) => ('content' in worktree ? path : [])))
  refuseIfAny(
    changes.flatMap((change): Obstacle | [] => {
      const { path } = change
      const isBelowFile = files.has(path) && foldersAbove(path).some((folder) => files.has(folder))
      if (!isSafePath(path) || isBelowFile) return { path, reason: 'unsafe' }
      return isSound(change) ? [] : { path, reason: 'damaged' }
    }),
  )
  if (head === null || (ObjectId.safeParse(head).success && (await missingCommits(git, [head])).length === 0)) return
  throw refusal(
    `the checkpoint's base commit ${JSON.stringify(head)} no longer exists in this repository, and a snapshot holds only what differs from it.`,
    'Fetch that commit from a clone that has it, or choose another checkpoint.',
  )
}
