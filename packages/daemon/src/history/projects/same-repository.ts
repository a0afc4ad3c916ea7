import { type Identity, likeness } from '../../model/identity.ts'
import { worktreeRoot } from '../../system/git/project.ts'
import { gitIn } from '../../system/git/run.ts'
import type { Database } from '../../system/store/database.ts'
import { firstSnapshotIn, identityAt, lastSnapshotIn } from '../../system/store/folders.ts'
import { readSnapshot } from '../../system/store/snapshots.ts'
import { type FinderNeeds, originOf } from '../imported-projects/origin.ts'

/** What is on record of the repository that was at a path. */
export interface Trace {
  path: string
  /** Of its last snapshot. */
  head: string | null
  time: number
  /** Unknown for one whose last snapshot is from before identities were kept. */
  identity: Identity | undefined
}

export function traceOf(db: Database, path: string, before = Number.MAX_SAFE_INTEGER): Trace | undefined {
  const last = lastSnapshotIn(db, path, before)
  const snapshot = last && readSnapshot(db, last.snapshot)
  // A folder that holds repositories is not one itself.
  if (!snapshot || snapshot.repositories) return undefined
  return { path, head: snapshot.head, time: last.createdAt, identity: identityAt(db, path) }
}

/** Whether the snapshots that a path had before some time are of another repository than the one that is there now. */
export async function isReplaced(needs: FinderNeeds, path: string, before: number): Promise<boolean> {
  const trace = traceOf(needs.db, path, before)
  if (!trace) return false
  // A fresh clone lacks what was never pushed, and with no remotes on record only an earlier commit can speak for it.
  const first = trace.identity ? undefined : readSnapshot(needs.db, firstSnapshotIn(needs.db, path) ?? '')
  return (await tracesLeftBy(needs, path, first ? [trace, { ...trace, head: first.head }] : [trace])).length === 0
}

/**
 * The traces that the repository at a path may have left. A root commit is not enough, since all that are made from one
 * template share it: it takes a remote in common, or else the last commit that was seen and no remotes that disagree.
 */
export async function tracesLeftBy(needs: FinderNeeds, path: string, traces: readonly Trace[]): Promise<Trace[]> {
  if (traces.length === 0 || worktreeRoot(path) !== path) return []
  const here = await originOf(needs, path)
  if (!here) throw new Error(`git cannot read ${path}`)
  const { stdout } = await gitIn(path, { env: needs.env })(['cat-file', '--batch-check=%(objectname)'], {
    input: traces.flatMap(({ head }) => (head ? `${head}\n` : [])).join(''),
  })
  const commits = stdout.toString().split('\n')
  return traces.filter(({ path: was, head, identity }) => {
    if (identity && likeness({ ...identity, rootCommits: [] }, here) > 0) return true
    const disagree = identity?.remotes.length && here.remotes.some((remote) => remote !== was)
    return !disagree && head !== null && commits.includes(head)
  })
}
