import { existsSync } from 'node:fs'
import { HandshakeError, messageOf } from '@handshake/core/errors'
import { requireSnapshot, resolveCheckpoint } from '../../history/checkpoints/resolve.ts'
import { locate } from '../../history/imported-projects/locate.ts'
import { originOf } from '../../history/imported-projects/origin.ts'
import { type Ancestry, ancestryOf } from '../../history/sessions/lineage.ts'
import { wasWorkedIn } from '../../history/sessions/threads.ts'
import type { Checkpoint } from '../../model/checkpoint.ts'
import { likeness } from '../../model/identity.ts'
import { refuseSeveral } from '../../model/repositories.ts'
import type { Exclusion } from '../../system/exclusion.ts'
import { refusal } from '../../system/git/refusal.ts'
import { openRepository } from '../../system/git/repository.ts'
import { lastWithSnapshot } from '../../system/store/checkpoints.ts'
import type { Database } from '../../system/store/database.ts'
import { type Rewinding, type RewindNeeds, rewindTo } from '../rewind/rewind.ts'
import type { RestoreRequest } from './move.ts'
import type { Restored } from './restore.ts'
import { supersededSnapshots } from './superseded.ts'

export interface ApplyNeeds extends RewindNeeds {
  exclusion: Exclusion
  restore(request: RestoreRequest): Promise<Restored>
}

export interface Applied extends Restored {
  applied: Rewinding
}

/** Brings a session's branch, commits and files into a worktree and restores it there, or does neither. */
export async function applySession(needs: ApplyNeeds, request: RestoreRequest): Promise<Applied> {
  const { db } = needs
  const { session, dryRun } = request
  if (request.worktree) {
    throw new HandshakeError('INVALID_REQUEST', '--apply and --worktree each choose where the files go.', 'Give one.')
  }
  const ancestry = ancestryOf(db, session)
  const checkpoint = request.at ?? filesToApply(db, ancestry)
  if (!checkpoint) {
    throw new HandshakeError(
      'NO_SNAPSHOT',
      `No files have been saved with session ${session.id}.`,
      'Leave out --apply to restore the conversation alone.',
    )
  }
  refuseSeveral(requireSnapshot(db, checkpoint), '--apply')
  const dir = await directoryFor(needs, ancestry, request)
  if (dir) await requireClone(needs, ancestry, checkpoint, dir)
  const checkOut = {
    superseded: () => supersededSnapshots(needs, ancestry, checkpoint),
    command: `handshake restore ${session.id} --apply`,
  }

  const planned = await rewindTo(needs, checkpoint, { dir, checkOut, dryRun: true })
  const applied = { checkpoint, changes: planned.head !== undefined || planned.changes.length > 0 }
  const rehearsed = await needs.restore({ ...request, applied, dryRun: true })
  if (dryRun) return { ...rehearsed, applied: planned }

  const done = await rewindTo(needs, checkpoint, { dir, checkOut })
  try {
    return { ...(await needs.restore({ ...request, applied })), applied: done }
  } catch (cause) {
    throw done.undoCheckpoint ? await afterUndoing(needs, done.undoCheckpoint, done.root, cause) : cause
  }
}

/** A copy that was made here and never worked in knows only the tree that it found, which may lack the work. */
function filesToApply(db: Database, { lineage, origins }: Ancestry): Checkpoint | undefined {
  return lineage
    .map((each, index) =>
      index === 0 || origins.get(each.id) || wasWorkedIn(db, each)
        ? lastWithSnapshot(db, each.id, lineage[index + 1]?.restoredHead)
        : undefined,
    )
    .findLast(Boolean)
}

/** Nothing where only the snapshot can say. */
async function directoryFor(
  needs: ApplyNeeds,
  { session, origins }: Ancestry,
  { dir, cwd }: RestoreRequest,
): Promise<string | undefined> {
  const located = await locate(needs, session.id, origins.get(session.id), { dir, cwd })
  return located ?? [session.cwd, session.project].find((path): path is string => path !== null && existsSync(path))
}

/** An empty repository will do, since it has nothing to lose. */
async function requireClone(
  needs: ApplyNeeds,
  { origins }: Ancestry,
  checkpoint: Checkpoint,
  dir: string,
): Promise<void> {
  const { root } = await openRepository(dir, { env: needs.env })
  const kept = origins.get(checkpoint.session)
  const here = kept && (await originOf(needs, root))
  if (!kept || !here) return
  if (here.rootCommits.length > 0 && likeness(here, kept.origin) === 0) {
    throw refusal(`${root} is not a clone of the session's project.`, 'Pass --dir with one that is.')
  }
}

async function afterUndoing(needs: ApplyNeeds, undo: string, dir: string, cause: unknown): Promise<HandshakeError> {
  const outcome = await rewindTo(needs, resolveCheckpoint(needs.db, undo), { dir }).then(
    () => 'The branch and the files are back as they were.',
    (error) => `The files could not be put back (${messageOf(error)}). \`handshake rewind ${undo}\` does that.`,
  )
  const { code, remedy } =
    cause instanceof HandshakeError ? cause : { code: 'INTERNAL' as const, remedy: 'Mend that, then run it again.' }
  return new HandshakeError(code, `${messageOf(cause)} ${outcome}`, remedy, { cause })
}
