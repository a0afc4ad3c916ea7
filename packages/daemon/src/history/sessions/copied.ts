import { endsCopy, holdsNote } from '../../model/marks.ts'
import type { SavedMessage, Session } from '../../model/session.ts'
import type { Database } from '../../system/store/database.ts'
import { lastCarried, lastMessages, messagesWithIds } from '../../system/store/messages.ts'
import { openingReplies } from '../../system/store/spans.ts'

/** A restore dates what it writes a millisecond apart at most. */
const COPY_SECONDS = 30
/** Instructions, the note and the reply to it. */
const CLOSING_MESSAGES = 3

/** The last message that a restore wrote into a session, also where the link to its origin is gone. */
export function endOfCopy(db: Database, session: string, linked: boolean): number | undefined {
  const carried = linked ? lastCarried(db, session) : undefined
  return carried ?? messagesWithIds(db, openingReplies(db, session, COPY_SECONDS)).find(endsCopy)?.id
}

/** Whether a message is among those that a restore wrote. */
export function isCopied(db: Database, { id, startedAt, restoredFrom }: Session, message: SavedMessage): boolean {
  if ((message.time ?? 0) > startedAt + COPY_SECONDS * 1000) return false
  return message.id <= (endOfCopy(db, id, restoredFrom !== null) ?? 0)
}

/** The first of the messages with which Handshake closed a copy. */
export function startOfClosing(db: Database, session: string, end: number): number {
  let start = end
  for (const message of lastMessages(db, session, CLOSING_MESSAGES - 1, { before: end, all: true })) {
    if (!holdsNote(message)) break
    start = message.id
  }
  return start
}
