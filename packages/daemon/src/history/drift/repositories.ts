import { relative } from 'node:path'
import { HandshakeError } from '@handshake/core/errors'
import { type Parts, splitSnapshot } from '../../model/repositories.ts'
import type { Snapshot } from '../../model/snapshot.ts'
import type { Drift } from './compare.ts'
import type { Unknown } from './versions.ts'

/** Compares one repository of a folder. The paths that it gives start with `prefix`. */
export type ComparePart = (part: Snapshot, prefix: string, path: string) => Promise<Drift>

/** The drift of a folder from that of its repositories. One that git cannot read is named, and costs only itself. */
export async function driftOfParts(parts: Parts, compare: ComparePart, patch = false): Promise<Drift> {
  const drifts: (Drift & { path: string })[] = []
  const failed: Unknown[] = []
  for (const [path, part] of parts) {
    try {
      drifts.push({ path, ...(await compare(part, `${path}/`, path)) })
    } catch (error) {
      if (!(error instanceof HandshakeError)) throw error
      failed.push({ path: null, reason: `${path}: ${error.message}` })
    }
  }
  const sum = (count: 'commitCount' | 'droppedCount'): number => drifts.reduce((total, each) => total + each[count], 0)
  return {
    branch: { from: null, to: null },
    head: { from: null, to: null },
    commits: drifts.flatMap(({ path, commits }) =>
      commits.map(({ id, subject }) => ({ id, subject: `${path}: ${subject}` })),
    ),
    commitCount: sum('commitCount'),
    droppedCount: sum('droppedCount'),
    changed: drifts.flatMap(({ changed }) => changed),
    unknown: [
      ...failed,
      ...drifts.flatMap(({ path, unknown }) =>
        unknown.map((each) => (each.path === null ? { ...each, reason: `${path}: ${each.reason}` } : each)),
      ),
    ],
    ...(patch && { patch: drifts.map((each) => each.patch).join('') }),
    repositories: drifts.map(({ path, branch, head, commitCount, droppedCount }) => ({
      path,
      branch,
      head,
      commitCount,
      droppedCount,
    })),
  }
}

const FIRST_SEEN = 'its earlier state was not saved, so all its uncommitted files are listed.'

/** Two snapshots of which at least one is a folder's. A repository that the earlier lacks is compared with its HEAD. */
export async function compareFolders(
  from: Snapshot,
  to: Snapshot,
  compare: (from: Snapshot, to: Snapshot, prefix?: string) => Promise<Drift>,
  patch?: boolean,
): Promise<Drift> {
  const earlier = from.repositories ? splitSnapshot(from) : new Map([[relative(to.root, from.root), from]])
  async function since(before: Snapshot | undefined, part: Snapshot, prefix?: string): Promise<Drift> {
    const drift = await compare(before ?? { ...part, changes: [], unlisted: [] }, part, prefix)
    return before ? drift : { ...drift, unknown: [{ path: null, reason: FIRST_SEEN }, ...drift.unknown] }
  }
  if (!to.repositories) return since(earlier.get(relative(from.root, to.root)), to)
  const drift = await driftOfParts(
    splitSnapshot(to),
    (part, prefix, path) => since(earlier.get(path), part, prefix),
    patch,
  )
  const unread = (to.unread ?? []).map(({ path, reason }) => ({ path: null, reason: `${path}: ${reason}` }))
  return { ...drift, unknown: [...unread, ...drift.unknown] }
}
