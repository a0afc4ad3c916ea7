import { HandshakeError } from '@handshake/core/errors'
import { journalNotes } from '../../history/notes/read.ts'
import { sessionsSharingNotes } from '../../history/notes/sharing.ts'
import type { Session } from '../../model/session.ts'
import { isoTime } from '../../model/time.ts'
import type { Database } from '../../system/store/database.ts'
import { addJournalRow } from '../../system/store/journal.ts'

const MAX_ENTRY_LENGTH = 10_000

export interface JournalEntry {
  time: string
  source: string
  text: string
}

export function appendJournal(db: Database, session: Session, source: string, entry: string): JournalEntry {
  const text = entry.trim()
  if (!text || text.length > MAX_ENTRY_LENGTH) {
    throw new HandshakeError(
      'INVALID_REQUEST',
      `A journal entry has 1 to ${MAX_ENTRY_LENGTH} characters, not ${text.length}.`,
      'Nothing was added. Write it again.',
    )
  }
  const time = Date.now()
  addJournalRow(db, session.id, { time, source, text })
  return { time: isoTime(time), source, text }
}

/** Oldest first: the last `limit` entries before the last `offset`. A thread has one journal, and so has a lane. */
export function journalOf(
  db: Database,
  session: Session,
  limit = Number.POSITIVE_INFINITY,
  offset = 0,
): JournalEntry[] {
  return journalNotes(db, { sessions: sessionsSharingNotes(db, session).map(({ id }) => id) })
    .slice(offset, offset + limit)
    .reverse()
    .map(({ time, name, text }) => ({ time: isoTime(time), source: name, text }))
}
