import { codeOf, HandshakeError } from '@handshake/core/errors'
import type { Checkpoint } from '../../model/checkpoint.ts'
import type { Session } from '../../model/session.ts'
import type { Snapshot } from '../../model/snapshot.ts'
import { oneLine } from '../../model/text.ts'
import { checkpointById, checkpointsNamed, snapshotOf } from '../../system/store/checkpoints.ts'
import type { Database } from '../../system/store/database.ts'
import { sessionById } from '../../system/store/sessions.ts'
import { adoptSessions } from '../imported-projects/locate.ts'
import { lineageOf } from '../sessions/lineage.ts'
import { type LookupNeeds, resolveSession, type SessionReference } from '../sessions/resolve.ts'
import { isWithin, type Scope } from '../sessions/scope.ts'
import { threadOf } from '../sessions/threads.ts'

const CANDIDATES_SHOWN = 10

/** The checkpoint that an id, a unique prefix or a title means. Those of the current project come first. */
export function resolveCheckpoint(db: Database, reference: string, scope: Scope = {}): Checkpoint {
  const text = reference.trim()
  const exact = checkpointById(db, text.toLowerCase())
  if (exact) return exact
  const named = text ? checkpointsNamed(db, text) : []
  const isHere = isWithin(scope)
  const here = named.filter(({ session }) => isHere(sessionById(db, session)))
  const [found, ...others] = here.length > 0 ? here : named
  const shown = oneLine(text, 100)
  if (!found) {
    throw new HandshakeError(
      'CHECKPOINT_NOT_FOUND',
      `No checkpoint matches "${shown}".`,
      'Run `handshake log` and give one of its ids.',
    )
  }
  if (here.length === 0 && scope.writesFiles) {
    throw new HandshakeError(
      'CHECKPOINT_NOT_FOUND',
      `No checkpoint of this project matches "${shown}", and another project's needs its full id.`,
      'Run `handshake log` and give one of its ids.',
    )
  }
  if (others.length === 0) return found
  const lines = [found, ...others]
    .slice(0, CANDIDATES_SHOWN)
    .map(({ id, session, kind, title }) => `\n  ${id}  ${kind} of session ${session}  ${title ?? ''}`)
  throw new HandshakeError(
    'CHECKPOINT_AMBIGUOUS',
    `"${shown}" matches several checkpoints.${lines.join('')}`,
    'Give one of these ids.',
  )
}

/** A SESSION argument with an optional `--at`, which by itself says enough. */
export async function resolveMoment(
  needs: LookupNeeds,
  reference: SessionReference & Scope,
  at?: string,
): Promise<{ session: Session; checkpoint?: Checkpoint }> {
  const { db } = needs
  if (at === undefined) {
    const session = await resolveSession(needs, reference).catch((error) => {
      throw mistakenForSession(db, reference, error) ?? error
    })
    return { session }
  }
  const named = reference.session ? await resolveSession(needs, reference) : undefined
  if (!named && reference.cwd) await adoptSessions(needs, reference.cwd)
  const checkpoint = named ? checkpointInThread(db, named, at) : resolveCheckpoint(db, at, reference)
  return { session: await resolveSession(needs, { session: checkpoint.session }), checkpoint }
}

function checkpointInThread(db: Database, session: Session, reference: string): Checkpoint {
  const ids = new Set([...lineageOf(db, session), ...threadOf(db, session).sessions].map(({ id }) => id))
  const [only, ...others] = checkpointsNamed(db, reference.trim()).filter((each) => ids.has(each.session))
  const checkpoint = only && others.length === 0 && reference.trim() ? only : resolveCheckpoint(db, reference)
  if (ids.has(checkpoint.session)) return checkpoint
  throw new HandshakeError(
    'CHECKPOINT_NOT_FOUND',
    `Checkpoint ${checkpoint.id} belongs to session ${checkpoint.session}.`,
    'Leave the session out, or choose from its own `handshake log`.',
  )
}

function mistakenForSession(db: Database, { session }: SessionReference, error: unknown): HandshakeError | undefined {
  const text = session?.trim()
  if (!text || codeOf(error) !== 'SESSION_NOT_FOUND' || checkpointsNamed(db, text).length === 0) return undefined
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
