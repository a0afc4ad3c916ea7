import { realpathSync } from 'node:fs'
import { join, relative } from 'node:path'
import { HandshakeError, unlessMissing } from '@handshake/core/errors'
import type { Checkpoint } from '../../model/checkpoint.ts'
import { likeness, type Origin } from '../../model/identity.ts'
import type { Session } from '../../model/session.ts'
import { oneLine } from '../../model/text.ts'
import { worktreeRoot } from '../../system/git/project.ts'
import { isSafePath } from '../../system/git/validate-snapshot.ts'
import type { Database } from '../../system/store/database.ts'
import { type FoundOrigin, keptOrigin, placeSessions, unplacedOrigins } from '../../system/store/origins.ts'
import { clonesOf, type FinderNeeds, originOf } from './origin.ts'

export interface Whereabouts {
  /** The user's own choice. */
  dir?: string
  /** Where the command was run. */
  cwd?: string
}

/**
 * The directory to use here for a session from another machine: the chosen one, or else the root of its project's clone.
 * For a session of this machine it is only ever the chosen one.
 */
export async function locate(
  needs: FinderNeeds,
  session: string,
  kept: FoundOrigin | undefined,
  { dir, cwd }: Whereabouts,
): Promise<string | undefined> {
  if (!kept) return dir
  const { origin, found } = kept
  const place = (root: string): Promise<void> =>
    needs.db.lock.whenFree(() => placeSessions(needs.db, origin, root, session))
  if (dir !== undefined) {
    const chosen = await originOf(needs, dir)
    if (chosen && likeness(chosen, origin) > 0) await place(chosen.root)
    return dir
  }
  const hints = [cwd, found].filter((hint) => typeof hint === 'string')
  const clones = await clonesOf(needs, origin, hints)
  const [root] = clones
  if (!root || clones.length > 1) throw notLocated(session, origin, clones)
  await place(root)
  return root
}

/** Like `locate`, except that an undo belongs to the very tree that was rewound, wherever the command is run. */
export async function locateCheckpoint(
  needs: FinderNeeds,
  { session, kind }: Checkpoint,
  takenIn: string,
  whereabouts: Whereabouts,
): Promise<string | undefined> {
  const kept = keptOrigin(needs.db, session)
  if (!kept || kind !== 'undo' || whereabouts.dir !== undefined) return locate(needs, session, kept, whereabouts)
  const here = await originOf(needs, takenIn)
  if (here?.root === takenIn && likeness(here, kept.origin) > 0) return takenIn
  throw notLocated(session, kept.origin, [])
}

/** Makes the sessions from other machines that have no project yet this directory's, if it is a clone of theirs. */
export async function adoptSessions(needs: FinderNeeds, directory: string): Promise<void> {
  const origins = unplacedOrigins(needs.db)
  const here = origins.length > 0 ? await originOf(needs, directory) : null
  if (!here) return
  for (const origin of origins)
    if (likeness(here, origin) > 0) await needs.db.lock.whenFree(() => placeSessions(needs.db, origin, here.root))
}

/** Where a session works on this machine, as far as is known without searching. */
export function directoryHere(db: Database, { id, cwd }: Pick<Session, 'id' | 'cwd'>): string | null {
  return directoryIn(keptOrigin(db, id), cwd)
}

export function directoryIn(kept: FoundOrigin | undefined, cwd: string | null): string | null {
  if (!kept) return cwd
  return kept.found && withSubdirectory(kept.found, subdirectoryOf(kept.origin, cwd))
}

/** Empty for the root, and for anything that is not plainly below it. */
export function subdirectoryOf({ root }: Origin, cwd: string | null): string {
  const inside = relative(root, cwd ?? root)
  return isSafePath(inside) ? inside : ''
}

/** Goes down from a worktree's root, if the subdirectory is there and no link leads out of the tree. */
export function withSubdirectory(directory: string, subdirectory: string): string {
  const path = join(directory, subdirectory)
  return worktreeRoot(directory) === directory && unlessMissing(() => realpathSync(path)) === path ? path : directory
}

function notLocated(session: string, { root, remotes }: Origin, clones: readonly string[]): HandshakeError {
  const project = `Session ${session} comes from another machine, where it worked in ${oneLine(root, 200)}.`
  if (clones.length > 1) {
    const lines = clones.map((clone) => `\n  ${clone}`).join('')
    return new HandshakeError(
      'DIRECTORY_NOT_FOUND',
      `${project} It has several clones here.${lines}`,
      'Pass --dir with one.',
    )
  }
  return new HandshakeError(
    'DIRECTORY_NOT_FOUND',
    `${project} No clone of ${oneLine(remotes[0] ?? 'that project', 200)} is known here.`,
    'Run this inside a clone of it, or pass --dir.',
  )
}
