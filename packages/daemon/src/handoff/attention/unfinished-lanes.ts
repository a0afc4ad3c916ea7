import { isFinished, NO_PROGRESS, type Progress, progressOf } from '../../history/lanes/progress.ts'
import type { Watched } from '../../history/lanes/watch.ts'
import { currentOfLane } from '../../history/sessions/threads.ts'
import type { Session } from '../../model/session.ts'
import type { Database } from '../../system/store/database.ts'
import { liveLanes } from '../../system/store/lanes.ts'

export interface UnfinishedLane {
  /** The one that stands for it. */
  session: Session
  progress: Progress
  killed: boolean
  /** What names it in a command, if it has work to merge. */
  toMerge?: string
}

/** By session: each lane until it is killed or has exited with its work merged, and a killed one until its work is merged. */
export function unfinishedLanes(db: Database, watched: readonly Watched[]): Map<string, UnfinishedLane> {
  const live = liveLanes(db)
  const killed = watched.map(({ lane }) => lane).filter(({ endedAt }) => endedAt !== null)
  const found = new Map<string, UnfinishedLane>()
  for (const lane of [...live, ...killed]) {
    const seen = watched.find((each) => each.lane.id === lane.id)
    const progress = seen ? progressOf(seen, watched) : NO_PROGRESS
    const toMerge = progress.unmerged ? seen?.reference : undefined
    const session = lane.endedAt === null || toMerge ? currentOfLane(db, lane) : undefined
    if (!session || (session.status === 'stopped' && seen && isFinished(seen))) continue
    found.set(session.id, { session: settled(session, lane.endedAt), progress, killed: lane.endedAt !== null, toMerge })
  }
  return found
}

/** An error outlasts a kill, but no longer asks for anything. */
function settled(session: Session, endedAt: number | null): Session {
  if (endedAt === null || session.status !== 'error') return session
  return { ...session, status: 'stopped', statusReason: null, statusSince: endedAt, resetsAt: null }
}
