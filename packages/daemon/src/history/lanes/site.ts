import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Lane, LaneBase } from '../../model/lane.ts'
import { archivedAt } from '../../system/store/archives.ts'
import type { Database } from '../../system/store/database.ts'
import { everySessionOfLane, laneBaseOf, laneNamed, lanesWithBranches } from '../../system/store/lanes.ts'
import { sessionById } from '../../system/store/sessions.ts'

/** Where a lane's work is, as far as that is known without git. */
export interface Site {
  lane: Lane
  /** What means this lane in a command: its name, unless a later lane has taken that. */
  reference: string
  project: string
  /** Where its files are. Null once its worktree is gone, or is another branch's. */
  directory: string | null
  recorded: LaneBase | undefined
}

export function siteOf(db: Database, lane: Lane, others: readonly Lane[] = lanesWithBranches(db)): Site {
  const { id, name, branch, worktree, createdAt } = lane
  const own = sessionById(db, id)
  const isTaken = others.some(
    (other) => other.worktree === worktree && other.branch !== branch && other.createdAt > createdAt,
  )
  const isThere = worktree !== null && !isTaken && existsSync(join(worktree, '.git'))
  return {
    lane,
    reference: laneNamed(db, name)?.id === id ? name : id,
    project: own?.project ?? '',
    directory: worktree === null ? (own?.cwd ?? null) : isThere ? worktree : null,
    recorded: laneBaseOf(db, id),
  }
}

/** Archiving a lane that has been killed gives its work up. */
export function isDismissed(db: Database, { id, endedAt }: Lane): boolean {
  return endedAt !== null && everySessionOfLane(db, id).some((session) => (archivedAt(db, session.id) ?? 0) >= endedAt)
}

/** For each branch of each project, the last lane that had it. */
export function latestSites(db: Database): Site[] {
  const lanes = lanesWithBranches(db)
  const sites = lanes.map((lane) => siteOf(db, lane, lanes))
  return [...new Map(sites.map((site) => [`${site.project}\0${site.lane.branch}`, site])).values()]
}
