import { readTree, type TreeEntry } from '../../history/drift/trees.ts'
import { type ChangedPath, foldersAbove, type Snapshot } from '../../model/snapshot.ts'
import { listing } from '../../system/git/records.ts'
import type { Git } from '../../system/git/run.ts'

/** A snapshot together with the commit that it builds on, by path. */
export interface Moment {
  snapshot: Snapshot
  changes: ReadonlyMap<string, ChangedPath>
  committed: ReadonlyMap<string, TreeEntry>
}

export async function momentOf(git: Git, snapshot: Snapshot): Promise<Moment> {
  const committed = await readTree(git, snapshot.head)
  const changes = new Map(snapshot.changes.map((change) => [change.path, change]))
  // Where a folder has become a symlink that loops, git status takes the files that were in it for unchanged.
  const isLink = (folder: string): boolean => changes.get(folder)?.worktree.kind === 'symlink'
  for (const path of committed.keys()) {
    if (changes.has(path) || !foldersAbove(path).some(isLink)) continue
    changes.set(path, { path, inHead: true, index: { kind: 'unchanged' }, worktree: { kind: 'absent' } })
  }
  return { snapshot, committed, changes }
}

/** The paths at which two moments can differ. */
export function pathsBetween(a: Moment, b: Moment): string[] {
  const paths = new Set([...a.changes.keys(), ...b.changes.keys()])
  for (const path of [...a.committed.keys(), ...b.committed.keys()]) {
    const [first, second] = [a.committed.get(path), b.committed.get(path)]
    if (first?.oid !== second?.oid || first?.mode !== second?.mode) paths.add(path)
  }
  return [...paths].sort()
}

/** The paths whose working files git has been told not to look at, as in a sparse checkout. */
export async function hiddenPaths(git: Git): Promise<Set<string>> {
  const files = await listing(git, ['ls-files', '--stage', '-v', '-z'])
  return new Set(files.flatMap(([path, [tag = '']]) => (/[Sa-z]/.test(tag) ? path : [])))
}
