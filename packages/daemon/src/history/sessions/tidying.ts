import { HandshakeError } from '@handshake/core/errors'
import { retitle, type Session, TITLE_LENGTH } from '../../model/session.ts'
import { archivedAt, setArchived } from '../../system/store/archives.ts'
import type { Database } from '../../system/store/database.ts'
import { noteLabelChange } from '../../system/store/labels.ts'
import { isPinned, setPinned } from '../../system/store/pins.ts'
import { spokenAfter } from '../../system/store/prompts.ts'
import { updateSession } from '../../system/store/sessions.ts'
import { type Thread, threadOf } from './threads.ts'

export function renameThread(db: Database, { sessions }: Thread, name: string): void {
  const { length } = name.trim()
  if (length === 0 || length > TITLE_LENGTH) {
    const cause = length === 0 ? 'The title is empty.' : `The title has ${length} characters.`
    throw new HandshakeError('INVALID_REQUEST', cause, `Give one of 1 to ${TITLE_LENGTH} characters.`)
  }
  for (const session of sessions) {
    retitle(session, name, 'name')
    updateSession(db, session)
    noteLabelChange(db, session.id, 'name')
  }
}

/** A thread is never both pinned and archived. */
export function pinThread(db: Database, thread: Thread, pinned: boolean): void {
  if (pinned) archiveThread(db, thread, false)
  for (const { id } of thread.sessions) {
    setPinned(db, id, pinned)
    noteLabelChange(db, id, 'shelf')
  }
}

export function archiveThread(db: Database, thread: Thread, archived: boolean): void {
  if (archived) pinThread(db, thread, false)
  for (const { id } of thread.sessions) {
    // An agent's clock may be ahead of ours.
    setArchived(db, id, archived ? Math.max(Date.now(), spokenAfter(db, id, null).last ?? 0) : null)
    noteLabelChange(db, id, 'shelf')
  }
}

/** Resuming a session that is still whole adds no copy and no turn, either of which would do this by itself. */
export function unarchiveResumed(db: Database, session: Session): void {
  if (archivedAt(db, session.id) !== undefined) archiveThread(db, threadOf(db, session), false)
}

export function isThreadPinned(db: Database, { sessions }: Thread): boolean {
  return sessions.some(({ id }) => isPinned(db, id))
}

/** A thread that is carried on or spoken in again leaves the archive by itself. */
export function isThreadArchived(db: Database, { newest }: Thread): boolean {
  const time = archivedAt(db, newest.id)
  return time !== undefined && (spokenAfter(db, newest.id, null).last ?? 0) <= time
}
