import { realpathSync } from 'node:fs'
import { HandshakeError, unlessMissing } from '@handshake/core/errors'
import { directoryHere } from '../../history/imported-projects/locate.ts'
import { type LookupNeeds, resolveSession } from '../../history/sessions/resolve.ts'
import { type Thread, threadOf } from '../../history/sessions/threads.ts'
import type { Session } from '../../model/session.ts'
import { projectOf, worktreeRoot } from '../../system/git/project.ts'
import { listSessions } from '../../system/store/session-queries.ts'

export interface Target {
  cwd: string
  /** A session of the thread. */
  session?: string
  /** What a preview gave as `position`. */
  position?: string
  force?: boolean
}

export function positionOf({ newest }: Thread): string {
  return `${newest.id}:${newest.head}`
}

/** The thread that was last worked on in this worktree, or else in the project, if it can be moved now. */
export async function threadToMove(needs: LookupNeeds, { cwd, session, position, force }: Target): Promise<Thread> {
  const { db } = needs
  const latest = await resolveSession(needs, { session, cwd, writesFiles: true })
  const isHere = (each: Session): boolean => rootOf(directoryHere(db, each)) === rootOf(cwd)
  const here = session || isHere(latest) ? latest : listSessions(db, { project: projectOf(cwd) }).find(isHere)
  const { newest } = threadOf(db, here ?? latest)
  const thread = threadOf(db, await resolveSession(needs, { session: newest.id }))

  const { id, agent, status } = thread.newest
  if (position !== undefined && position !== positionOf(thread)) {
    throw new HandshakeError('UNDO_REFUSED', 'The conversation has moved on since the preview.', 'Run it again.')
  }
  if (!force && (status === 'running' || status === 'waiting')) {
    throw new HandshakeError(
      'UNDO_REFUSED',
      `Session ${id} (${agent}) is in the middle of a turn, and would go on changing files.`,
      'Interrupt it or let it finish. If it is not at work, pass --force.',
    )
  }
  return thread
}

function rootOf(directory: string | null): string | null {
  const real = directory && (unlessMissing(() => realpathSync(directory)) ?? directory)
  return real && (worktreeRoot(real) ?? real)
}
