import { HandshakeError } from '@handshake/core/errors'
import { lineageOf } from '../../history/sessions/lineage.ts'
import type { Session } from '../../model/session.ts'
import { isoTime } from '../../model/time.ts'
import type { Database } from '../../system/store/database.ts'
import { addJournalRow, journalRows } from '../../system/store/journal.ts'
import { laneOf, sessionsOfLane } from '../../system/store/lanes.ts'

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

/** Oldest first. A lane's sessions share one journal, and a restored session goes on with its origin's. */
export function journalOf(db: Database, session: Session, limit = -1, offset = 0): JournalEntry[] {
  return journalAlong(db, lineageOf(db, session), limit, offset)
}

export function journalAlong(db: Database, lineage: readonly Session[], limit: number, offset = 0): JournalEntry[] {
  const sharing = lineage.flatMap((each) => {
    const lane = laneOf(db, each.id)
    return [each, ...(lane ? sessionsOfLane(db, lane) : [])].map(({ id }) => id)
  })
  return journalRows(db, sharing, limit, offset).map((row) => ({ ...row, time: isoTime(row.time) }))
}
