import { HandshakeError, messageOf } from '@handshake/core/errors'
import { driftSince, latestWithFiles } from '../../history/checkpoints/latest.ts'
import { resolveCheckpoint } from '../../history/checkpoints/resolve.ts'
import type { DriftNeeds } from '../../history/drift/drift.ts'
import { directoryHere } from '../../history/imported-projects/locate.ts'
import { ancestryOf } from '../../history/sessions/lineage.ts'
import type { Thread } from '../../history/sessions/threads.ts'
import type { Checkpoint } from '../../model/checkpoint.ts'
import type { RestoreRequest } from '../restore/move.ts'
import type { Restored } from '../restore/restore.ts'
import { FROM_BRIEF } from '../restore/write.ts'
import { type Rewinding, type RewindNeeds, rewindTo } from '../rewind/rewind.ts'

export interface TogetherNeeds extends RewindNeeds, DriftNeeds {
  /** Resolves once the session that it wrote is saved. */
  restore(request: RestoreRequest): Promise<Restored>
}

export type Manner = Pick<RestoreRequest, 'env' | 'dryRun' | 'launches'>

export interface Moved {
  /** Null where the files are kept. */
  files: Rewinding | null
  /** The paths among them that were changed after the conversation last saw them, as by hand. */
  edited: string[]
  restored: Restored
}

/** Moves a thread's files and its conversation, or neither. Both are rehearsed before either is changed. */
export async function moveTogether(
  needs: TogetherNeeds,
  { newest }: Thread,
  to: Pick<RestoreRequest, 'session' | 'agent' | 'at'> & { files: Checkpoint | undefined },
  { dryRun, ...manner }: Manner,
): Promise<Moved> {
  const { db } = needs
  const { files: checkpoint, ...place } = to
  const dir = directoryHere(db, newest) ?? undefined
  const request = { ...place, ...manner, dir, redact: true }

  const rehearsed = await needs.restore({ ...request, dryRun: true })
  if (rehearsed.mode === 'brief') {
    throw new HandshakeError(
      'UNDO_REFUSED',
      `${place.agent} cannot take the conversation. ${rehearsed.warnings.join(' ').replace(FROM_BRIEF, '')}`,
      'Use `handshake rewind` for the files, and `handshake restore --at` to go on from the brief or in another agent.',
    )
  }
  if (!checkpoint) return { files: null, edited: [], restored: dryRun ? rehearsed : await needs.restore(request) }

  const ancestry = ancestryOf(db, newest)
  const { drift } = await driftSince(needs, ancestry, { dir }, latestWithFiles(db, ancestry))
  const files = await rewindTo(needs, checkpoint, { dir, dryRun })
  const drifted = new Set(drift?.changed.map(({ path }) => path))
  const edited = files.changes.map(({ path }) => path).filter((path) => drifted.has(path))
  const saved = files.undoCheckpoint
  if (saved === null) return { files, edited, restored: rehearsed }

  try {
    return { files, edited, restored: await needs.restore(request) }
  } catch (cause) {
    const outcome = await rewindTo(needs, resolveCheckpoint(db, saved), { dir }).then(
      () => 'The files are as they were. Mend that, then run it again.',
      (error) =>
        `The files have changed, and could not be put back (${messageOf(error)}). \`handshake rewind ${saved}\` does that.`,
    )
    throw new HandshakeError('UNDO_FAILED', `The conversation could not be moved: ${messageOf(cause)}`, outcome, {
      cause,
    })
  }
}
