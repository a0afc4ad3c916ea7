import type { Watched } from './watch.ts'
import { unmergedPaths } from './work.ts'

const FILES_NAMED = 20

/** What a lane's target is still to get. */
export interface Unmerged {
  /** A branch. Null where the project has no other. */
  target: string | null
  commits: number
  /** How many files it changes in all, and how many of them have changes that are not committed. */
  files: number
  uncommitted: number
}

/** Another lane whose unmerged work changes some of the same files. */
export interface Overlap {
  lane: string
  /** The first 20, of `count`. */
  files: string[]
  count: number
}

export interface Progress {
  unmerged: Unmerged | null
  overlaps: Overlap[]
}

export const NO_PROGRESS: Progress = { unmerged: null, overlaps: [] }

export function progressOf({ lane, project, work }: Watched, all: readonly Watched[]): Progress {
  const paths = new Set(work && lane.worktree ? unmergedPaths(work) : [])
  if (!work || paths.size === 0) return NO_PROGRESS
  const overlaps = all.flatMap((other) => {
    if (!other.work || other.project !== project || other.lane.branch === lane.branch) return []
    const shared = unmergedPaths(other.work).filter((path) => paths.has(path))
    return shared.length > 0 ? { lane: other.reference, files: shared.slice(0, FILES_NAMED), count: shared.length } : []
  })
  const { target, committed, uncommitted } = work
  return {
    unmerged: {
      target: target?.name ?? null,
      commits: committed.count,
      files: paths.size,
      uncommitted: uncommitted.length,
    },
    overlaps,
  }
}

/** It did some work, and all of that is merged or was deleted with its branch. */
export function isFinished({ work }: Pick<Watched, 'work'>): boolean {
  return work ? work.committed.isMerged && work.uncommitted.length === 0 : work === null
}
