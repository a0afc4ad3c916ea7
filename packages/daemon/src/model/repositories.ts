// The snapshot of a folder that holds several repositories, and the ordinary snapshots that it is made of.
import { join } from 'node:path'
import { HandshakeError } from '@handshake/core/errors'
import type { Snapshot } from './snapshot.ts'

/** By each repository's path in the folder. */
export type Parts = ReadonlyMap<string, Snapshot>

export function joinSnapshots(root: string, parts: Parts): Snapshot {
  const all = [...parts].sort(([a], [b]) => (`${a}/` < `${b}/` ? -1 : 1))
  return {
    root,
    head: null,
    branch: null,
    operation: null,
    changes: all.flatMap(([path, { changes }]) => below(path, changes)),
    unlisted: all.flatMap(([path, { unlisted }]) =>
      unlisted.map((each) => ({ ...each, folder: `${path}/${each.folder}` })),
    ),
    repositories: all.map(([path, { head, branch, operation }]) => ({ path, head, branch, operation })),
  }
}

/** Empty for the snapshot of one worktree. */
export function splitSnapshot({ root, changes, unlisted, repositories = [] }: Snapshot): Parts {
  return new Map(
    repositories.map(({ path, ...state }) => {
      const start = `${path}/`
      const part: Snapshot = {
        root: join(root, path),
        ...state,
        changes: changes.flatMap((each) =>
          each.path.startsWith(start) ? { ...each, path: each.path.slice(start.length) } : [],
        ),
        unlisted: unlisted.flatMap((each) =>
          each.folder.startsWith(start) ? { ...each, folder: each.folder.slice(start.length) } : [],
        ),
      }
      return [path, part]
    }),
  )
}

/** Things of a repository, with their paths as its folder sees them. An empty `repository` is the folder itself. */
export function below<T extends { path: string }>(repository: string, items: readonly T[]): T[] {
  return items.map((item) => (repository ? { ...item, path: `${repository}/${item.path}` } : item))
}

export function refuseSeveral({ root, repositories }: Snapshot, option: string): void {
  if (!repositories) return
  throw new HandshakeError(
    'REWIND_REFUSED',
    `${option} works on one repository, and this session worked in the folder ${root} that holds ${repositories.map(({ path }) => path).join(', ')}.`,
    `Leave out ${option}. \`handshake rewind\` puts the files back in place.`,
  )
}
