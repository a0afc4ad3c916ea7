import { codeOf, HandshakeError } from '@handshake/core/errors'
import type { Checkpoint } from '../../model/checkpoint.ts'
import type { Session } from '../../model/session.ts'
import type { Snapshot } from '../../model/snapshot.ts'
import { oneLine } from '../../model/text.ts'
import { checkpointById, checkpointsNamed, snapshotOf } from '../../system/store/checkpoints.ts'
import type { Database } from '../../system/store/database.ts'
import { lineageOf } from '../sessions/lineage.ts'
import { type LookupNeeds, resolveSession, type SessionReference } from '../sessions/resolve.ts'

const CANDIDATES_SHOWN = 10

/** The checkpoint that an id, a unique prefix or a title means. */
export function resolveCheckpoint(db: Database, reference: string): Checkpoint {
  const text = reference.trim()
  const exact = checkpointById(db, text.toLowerCase())
  const [found, ...others] = exact ? [exact] : text ? checkpointsNamed(db, text, CANDIDATES_SHOWN) : []
  const shown = oneLine(text, 100)
  if (!found) {
    throw new HandshakeError(
      'CHECKPOINT_NOT_FOUND',
      `No checkpoint matches "${shown}".`,
      'Run `handshake log` and give one of its ids.',
    )
  }
  if (others.length === 0) return found
  const lines = [found, ...others].map(
    ({ id, session, kind, title }) => `\n  ${id}  ${kind} of session ${session}  ${title ?? ''}`,
  )
  throw new HandshakeError(
    'CHECKPOINT_AMBIGUOUS',
    `"${shown}" matches several checkpoints.${lines.join('')}`,
    'Give one of these ids.',
  )
}

/** A SESSION argument with an optional `--at`, which by itself says enough. */
export async function resolveMoment(
  needs: LookupNeeds,
  reference: SessionReference,
  at?: string,
): Promise<{ session: Session; checkpoint?: Checkpoint }> {
  if (at === undefined) {
    const session = await resolveSession(needs, reference).catch((error) => {
      throw mistakenForSession(needs.db, reference, error) ?? error
    })
    return { session }
  }
  const checkpoint = resolveCheckpoint(needs.db, at)
  const named = reference.session ? lineageOf(needs.db, await resolveSession(needs, reference)) : undefined
  if (named?.every(({ id }) => id !== checkpoint.session)) {
    const cause = `Checkpoint ${checkpoint.id} belongs to session ${checkpoint.session}.`
    throw new HandshakeError(
      'CHECKPOINT_NOT_FOUND',
      cause,
      'Leave the session out, or choose from its own `handshake log`.',
    )
  }
  return { session: await resolveSession(needs, { session: checkpoint.session }), checkpoint }
}

function mistakenForSession(db: Database, { session }: SessionReference, error: unknown): HandshakeError | undefined {
  const text = session?.trim()
  if (!text || codeOf(error) !== 'SESSION_NOT_FOUND' || checkpointsNamed(db, text, 1).length === 0) return undefined
  const shown = oneLine(text, 100)
  return new HandshakeError('SESSION_NOT_FOUND', `"${shown}" is a checkpoint, not a session.`, 'Put `--at` before it.')
}

export function requireSnapshot(db: Database, checkpoint: Checkpoint): Snapshot {
  const found = snapshotOf(db, checkpoint)
  if (found) return found
  throw new HandshakeError(
    'NO_SNAPSHOT',
    `Checkpoint ${checkpoint.id} holds no files. ${checkpoint.problem ?? ''}`.trim(),
    'Choose another from `handshake log`.',
  )
}
