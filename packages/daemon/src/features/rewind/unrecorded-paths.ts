import { copyFileSync } from 'node:fs'
import { foldersAbove } from '../../model/snapshot.ts'
import { fromRecords, toRecords } from '../../system/git/records.ts'
import { isSafePath } from '../../system/git/validate-snapshot.ts'
import type { Database } from '../../system/store/database.ts'
import { replicate } from './checkout.ts'
import { makeWayTo } from './disk.ts'
import type { Moment } from './moment.ts'
import type { StagingFolder } from './staging-folder.ts'

export function isIgnoreFile(path: string): boolean {
  return path === '.gitignore' || path.endsWith('/.gitignore')
}

/**
 * Of some paths that a snapshot does not name, those where a file may have been all the same, each with the reason.
 * Anywhere else, the snapshot's silence means that nothing was there.
 */
export async function unrecordedAmong(
  db: Database,
  staging: StagingFolder,
  moment: Moment,
  paths: readonly string[],
): Promise<Map<string, string>> {
  const unrecorded = new Map<string, string>()
  const unentered = (folder: string): boolean =>
    ['repository', 'unknown'].includes(moment.changes.get(folder)?.worktree.kind ?? '')
  for (const path of paths) {
    const isUnlisted = moment.snapshot.unlisted.some(({ folder }) => path.startsWith(folder))
    if (isUnlisted || foldersAbove(path).some(unentered)) unrecorded.set(path, 'unlisted')
  }
  for (const path of await ignoredAmong(db, staging, moment, paths)) unrecorded.set(path, 'ignored')
  return unrecorded
}

/** Asks git in a tree that holds only that moment's .gitignore files. */
async function ignoredAmong(
  db: Database,
  staging: StagingFolder,
  moment: Moment,
  paths: readonly string[],
): Promise<string[]> {
  if (paths.length === 0) return []
  const tree = staging.newFolder()
  const known = new Set([...moment.committed.keys(), ...moment.changes.keys()])
  const ignoreFiles = [...known].filter(isIgnoreFile).filter(isSafePath)
  for (const [path, replica] of await replicate(db, staging, moment, ignoreFiles)) {
    if ('location' in replica && !replica.isLink) copyFileSync(replica.location, makeWayTo(tree, path))
  }
  // The leading dot keeps a name that starts with a colon from being read as pathspec magic.
  const { stdout } = await staging.git(['check-ignore', '--no-index', '-z', '--stdin'], {
    variables: { GIT_WORK_TREE: tree },
    input: toRecords(paths.map((path) => `./${path}`)),
    alsoAccept: 1,
  })
  return fromRecords(stdout).map((path) => path.slice('./'.length))
}
