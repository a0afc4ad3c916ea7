import { existsSync } from 'node:fs'
import { setImmediate } from 'node:timers/promises'
import type { Environment } from '@handshake/core/environment'
import type { Checkpoint } from '../../model/checkpoint.ts'
import type { Session } from '../../model/session.ts'
import type { Exclusion } from '../../system/exclusion.ts'
import { worktreeRoot } from '../../system/git/project.ts'
import { gitIn } from '../../system/git/run.ts'
import { isUntouchedSince } from '../../system/git/untouched.ts'
import { checkpointsOf, snapshotOf } from '../../system/store/checkpoints.ts'
import type { Database } from '../../system/store/database.ts'
import { importOf, lastInEachDirectory } from '../../system/store/imports.ts'
import { sessionById } from '../../system/store/sessions.ts'
import { lineageOf } from '../sessions/lineage.ts'
import { threadOf } from '../sessions/threads.ts'
import type { Recorder } from './recorder.ts'

/** For this long after a session's last turn, whatever happens in its worktree is the same work. */
const CURRENT_MS = 14 * 86_400_000
/** Looking runs git, so beyond the worktrees that were used last, a push passes over old work and untouched trees. */
const ALWAYS_LOOKED_AT = 10
const AT_ONCE = 4

export interface PresentNeeds {
  db: Database
  env: Environment
  exclusion: Exclusion
  recorder: Recorder
}

export interface Remark {
  session: string
  message: string
}

interface Work {
  root: string
  session: string
  activeAt: number
}

/** Records what has changed in each worktree since its latest work, and says where that could not be done. */
export async function recordEveryTree(needs: PresentNeeds): Promise<Remark[]> {
  const waiting = latestWork(needs.db)
    .filter((work, rank) => rank < ALWAYS_LOOKED_AT || isCurrent(work))
    .entries()
  const remarks: Remark[] = []
  async function takeTurns(): Promise<void> {
    for (const [rank, work] of waiting) {
      await setImmediate()
      const session = continuationOf(needs.db, work)
      if (!session || (rank >= ALWAYS_LOOKED_AT && isAsRecorded(needs.db, work, session))) continue
      remarks.push(...(await recordTree(needs, work, session)))
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, takeTurns))
  return remarks
}

/** Likewise for one session, if it is the latest work in its worktree. */
export async function recordTreeOf(needs: PresentNeeds, session: Session): Promise<Remark[]> {
  const root = rootOf(session.cwd)
  const work = latestWork(needs.db).find((each) => each.root === root)
  const isLatest = work && [work.session, continuationOf(needs.db, work)?.id].includes(session.id)
  return isLatest ? recordTree(needs, work, session) : []
}

/** Newest first. */
function latestWork(db: Database): Work[] {
  const seen = new Set<string>()
  return lastInEachDirectory(db).flatMap(({ cwd, ...work }) => {
    const root = rootOf(cwd)
    return root && !seen.has(root) && seen.add(root) ? { ...work, root } : []
  })
}

function rootOf(cwd: string | null): string | undefined {
  return cwd && existsSync(cwd) ? worktreeRoot(cwd) : undefined
}

function isCurrent({ activeAt }: Work): boolean {
  return Date.now() - activeAt < CURRENT_MS
}

/** After a redo, the session that was last written is not the one that its thread goes on in. */
function continuationOf(db: Database, work: Work): Session | undefined {
  const session = sessionById(db, work.session)
  const newest = session && threadOf(db, session).newest
  return newest && !importOf(db, newest.id) && rootOf(newest.cwd) === work.root ? newest : session
}

function isAsRecorded(db: Database, { root }: Work, session: Session): boolean {
  const last = lastFiles(db, session)
  return last?.session === session.id && isUntouchedSince(root, last.createdAt)
}

async function recordTree(needs: PresentNeeds, work: Work, session: Session): Promise<Remark[]> {
  if (needs.exclusion.covers(session.cwd, session.project)) return []
  const last = lastFiles(needs.db, session)
  if (!isCurrent(work) && !(await isStillAt(needs, work.root, last))) return []
  const problem = await needs.recorder.recordChange(session, last?.snapshot ?? null)
  return problem ? [{ session: session.id, message: `Its files as they are now could not be read: ${problem}` }] : []
}

/** A copy starts from its origin's files, unless it left that at an earlier turn. */
function lastFiles(db: Database, session: Session): Checkpoint | undefined {
  const lineage = lineageOf(db, session)
  return lineage
    .map(({ id }, index) => {
      const end = lineage[index + 1]?.restoredHead ?? Number.POSITIVE_INFINITY
      return checkpointsOf(db, id).find(({ kind, snapshot, head }) => snapshot && kind !== 'undo' && (head ?? 0) <= end)
    })
    .findLast(Boolean)
}

/** An old session's tree has gone on to other work once it is at another commit. */
async function isStillAt({ db, env }: PresentNeeds, root: string, last: Checkpoint | undefined): Promise<boolean> {
  const snapshot = snapshotOf(db, last)
  if (!snapshot) return false
  // A repository that git cannot read counts as unmoved, so that the snapshot reports the cause.
  const head = await gitIn(root, { env })(['rev-parse', '--verify', '--quiet', 'HEAD'], { alsoAccept: 1 }).then(
    ({ stdout }) => stdout.toString().trim() || null,
    () => snapshot.head,
  )
  return head === snapshot.head
}
