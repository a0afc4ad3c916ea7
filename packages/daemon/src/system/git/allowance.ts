import type { Omission, SnapshotLimits } from '../../model/snapshot.ts'

/** Bytes that a snapshot would like to store: a working file, or one of a path's index entries. */
export interface Claim {
  path: string
  size: number
  tracked: boolean
}

/** The claims that the limits leave no room for. Tracked files are served first, and small ones before large ones. */
export function refusals(claims: readonly Claim[], limits: SnapshotLimits): Map<Claim, Omission> {
  const refused = new Map<Claim, Omission>()
  const paths = new Set<string>()
  let bytes = 0
  for (const claim of claims.toSorted((a, b) => Number(b.tracked) - Number(a.tracked) || a.size - b.size)) {
    if (claim.size > limits.maxFileBytes) refused.set(claim, 'too-large')
    else if (paths.size >= limits.maxFiles && !paths.has(claim.path)) refused.set(claim, 'too-many-files')
    else if (bytes + claim.size > limits.maxSnapshotBytes) refused.set(claim, 'snapshot-full')
    else {
      paths.add(claim.path)
      bytes += claim.size
    }
  }
  return refused
}
