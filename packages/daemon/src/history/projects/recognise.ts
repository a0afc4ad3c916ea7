import { existsSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import { messageOf } from '@handshake/core/errors'
import { isoTime } from '../../model/time.ts'
import type { Exclusion } from '../../system/exclusion.ts'
import { type Folder, folderOf, linkedWorktrees, markedBeside } from '../../system/git/folder-mark.ts'
import { projectOf, worktreeRoot } from '../../system/git/project.ts'
import { createRepositoryQueue } from '../../system/git/queue.ts'
import type { Database } from '../../system/store/database.ts'
import {
  folderAt,
  folderMarked,
  hasSessionIn,
  identifyFolder,
  type KnownFolder,
  seeFolder,
  snapshotProjects,
  supersedeFolder,
} from '../../system/store/folders.ts'
import { moveProject } from '../../system/store/moves.ts'
import { notePlaces } from '../../system/store/note-places.ts'
import { sessionProjects } from '../../system/store/session-queries.ts'
import { type FinderNeeds, originOf } from '../imported-projects/origin.ts'
import { adoptNotes } from '../imported-projects/place-notes.ts'
import { isReplaced, traceOf, tracesLeftBy } from './same-repository.ts'

export type ProjectNeeds = FinderNeeds & { exclusion?: Pick<Exclusion, 'covers'> }

const queue = createRepositoryQueue()

/**
 * Brings what is on record up to date with the folder that holds a directory: it may have moved here, moved away, or
 * given way to another. For a project that is where it was, this reads a few rows and runs no git.
 * Notes from another machine that were waiting for a clone of their project find it here.
 */
export async function recogniseProject(needs: ProjectNeeds, directory: string | null | undefined): Promise<void> {
  if (!directory) return
  const { db, log } = needs
  try {
    const path = projectOf(directory)
    const folder = folderOf(path)
    const known = folderAt(db, path)
    const isSettled = folder ? known?.mark === folder.mark && hasSessionIn(db, path) : !known
    if (isSettled && notePlaces(db, 'unfound').length === 0) return
    if (needs.exclusion?.covers(directory, path)) return
    if (!isSettled) await queue.run(db.connection.name, () => settle(needs, path))
    await adoptNotes(needs, path)
  } catch (error) {
    log.warn({ directory }, `The project could not be recognised: ${messageOf(error)}`)
  }
}

/** Marks the folders of the projects that an earlier version saved, so that they are known after a move. */
export async function recogniseUnmarked(needs: ProjectNeeds): Promise<void> {
  const { db } = needs
  const unmarked = sessionProjects(db).filter((project) => !folderAt(db, project))
  for (const project of unmarked) if (db.connection.open) await recogniseProject(needs, project)
}

/** Notes that a project is still in its folder, and which repository it is, for a move that makes a new folder. */
export async function rememberProject(needs: FinderNeeds, directory: string, hasCommits: boolean): Promise<void> {
  const { db } = needs
  const folder = folderOf(projectOf(directory))
  if (!folder || folderAt(db, folder.path)?.mark !== folder.mark) return
  seeFolder(db, folder.mark, folder.path)
  const origin = hasCommits && (await originOf(needs, directory))
  if (origin) identifyFolder(db, folder.mark, origin)
}

async function settle(needs: ProjectNeeds, path: string): Promise<void> {
  const { db } = needs
  const folder = folderOf(path)
  const previous = folderAt(db, path)
  if (!folder) {
    if (previous) await followRename(needs, previous, path)
    return
  }
  if (previous?.mark !== folder.mark) {
    await makeWay(needs, folder, previous)
    if (await hasAnothersMark(needs, folder)) await db.lock.whenFree(() => seeFolder(db, folder.mark, path))
    else if (await db.lock.whenFree(() => arrive(needs, folder))) return
  }
  if (worktreeRoot(path) === path) await succeedTheGone(needs, folder)
}

async function followRename(needs: ProjectNeeds, { mark }: KnownFolder, beside: string): Promise<boolean> {
  const found = markedBeside(beside, mark)
  if (!found || needs.exclusion?.covers(found.path)) return false
  await settle(needs, found.path)
  return true
}

/** Takes the work of whatever was at a folder's path before away from it, unless that was the same project. */
async function makeWay(needs: ProjectNeeds, folder: Folder, previous: KnownFolder | undefined): Promise<void> {
  const { db } = needs
  const { path } = folder
  const until = previous ? arrivalOf(folder, previous) : folder.bornAt
  const isOther = await isReplaced(needs, path, until)
  const renamed = previous && markedBeside(path, previous.mark)
  await db.lock.whenFree(() => {
    // No folder has this name, so nothing is written there, and the project is recognised like any other that is gone.
    if (isOther || renamed) moveProject(db, { was: path, now: `${path} (until ${isoTime(until)})`, until })
    else if (previous) supersedeFolder(db, previous.mark, until)
  })
  if (renamed) await followRename(needs, previous, path)
}

/** When a folder took another's place: as it was made, unless it is the older one. */
function arrivalOf({ bornAt, changedAt }: Folder, { seenAt }: KnownFolder): number {
  return bornAt > seenAt ? bornAt : Math.max(changedAt, seenAt + 1)
}

/** Without a time of birth, a mark may be that of a deleted folder whose inode was used again. */
async function hasAnothersMark(needs: ProjectNeeds, { mark, path, bornAt }: Folder): Promise<boolean> {
  const known = bornAt === 0 ? folderMarked(needs.db, mark) : undefined
  const trace = known && traceOf(needs.db, known.path)
  return trace?.head ? (await tracesLeftBy(needs, path, [trace])).length === 0 : false
}

/** Records a folder at its path, with the work that it had at another. Says whether it had any. */
function arrive({ db, exclusion }: ProjectNeeds, { mark, path }: Folder): boolean {
  const known = folderMarked(db, mark)
  const there = known && folderOf(known.path)
  // One folder can be at two paths, through a second mount.
  if (known && known.path !== path && there?.mark === mark) return true
  const hasMoved = known !== undefined && known.path !== path && !exclusion?.covers(known.path)
  db.transaction(() => {
    if (hasMoved) {
      const until = known.until ?? (there ? arrivalOf(there, known) : Date.now() + 1)
      const heir = known.until === null ? undefined : folderAt(db, known.path)
      moveWithWorktrees(db, known.path, path, until)
      if (heir) seeFolder(db, heir.mark, heir.path)
    }
    seeFolder(db, mark, path)
  })
  return hasMoved
}

/** A repository in a new folder, as after a move to another disk, carries on from the same one whose folder is gone. */
async function succeedTheGone(needs: ProjectNeeds, folder: Folder): Promise<void> {
  const { db, exclusion } = needs
  const traces = snapshotProjects(db)
    .filter((path) => !existsSync(path) && !exclusion?.covers(path))
    .flatMap((path) => traceOf(db, path) ?? [])
    // A clone that was there while the other was still worked in is a second one, and not its successor.
    .filter(
      ({ path, time }) =>
        !hasSessionIn(db, folder.path, time) && (!folderAt(db, path) || (folder.bornAt || time) >= time),
    )
  for (const { path, time } of await tracesLeftBy(needs, folder.path, traces)) {
    const known = folderAt(db, path)
    if (known && ((await followRename(needs, known, path)) || (await followRename(needs, known, folder.path)))) continue
    await db.lock.whenFree(() =>
      db.transaction(() => {
        if (known) supersedeFolder(db, known.mark, Math.max(time + 1, folder.bornAt))
        moveWithWorktrees(db, path, folder.path, Date.now() + 1)
      }),
    )
  }
}

/** Linked worktrees that lie beside a repository move with the parent of both. */
function moveWithWorktrees(db: Database, was: string, now: string, until: number): void {
  moveProject(db, { was, now, until })
  for (const worktree of linkedWorktrees(now)) {
    const way = relative(was, worktree)
    if (way.startsWith('../') && !existsSync(worktree) && existsSync(join(now, way, '.git')))
      moveProject(db, { was: worktree, now: resolve(now, way), until })
  }
}
