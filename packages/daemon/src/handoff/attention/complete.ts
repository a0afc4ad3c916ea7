import { type MarkNeeds, markCheckpoint } from '../../history/checkpoints/mark.ts'
import type { Checkpoint } from '../../model/checkpoint.ts'
import type { Session } from '../../model/session.ts'
import { REVIEW_READY } from '../../model/urgency.ts'
import { sessionById, updateSession } from '../../system/store/sessions.ts'
import { addTags } from '../../system/store/tags.ts'
import { reportStatus } from '../../system/store/transitions.ts'
import { appendJournal } from './journal.ts'

/** Declares a session's work done and ready for review. The agent is not stopped, and may well go on. */
export async function markComplete(
  needs: MarkNeeds,
  session: Session,
  source: string,
  summary = '',
): Promise<Checkpoint> {
  const { db } = needs
  await db.lock.whenFree(() => {
    appendJournal(db, session, source, summary.trim() ? `Complete: ${summary}` : 'Complete.')
    addTags(db, session.id, [REVIEW_READY])
    const current = sessionById(db, session.id)
    if (current?.status === 'running') {
      reportStatus(db, current, { status: 'idle', time: Date.now() })
      updateSession(db, current)
    }
  })
  return markCheckpoint(needs, session, { summary })
}
