import type { Session } from '../../model/session.ts'
import type { Database } from '../../system/store/database.ts'
import { skippedKind } from '../../system/store/health.ts'
import { clearUnread, hasPrompt, noteUnread } from '../../system/store/signs.ts'
import type { PreparedChange } from './prepare.ts'
import { idleBefore } from './stalls.ts'

/** Keeps count of a session's unknown records since its last reply. Call it once the changes are applied. */
export function trackUnread(db: Database, session: Session, changes: readonly PreparedChange[], time: number): void {
  if (time < idleBefore()) return
  const lastReply = changes.findLastIndex((change) => change.type === 'entry' && change.row?.role === 'assistant')
  // Replies alone prove nothing, since the prompts may be what is not understood.
  const isRead = lastReply >= 0 && hasPrompt(db, session.id)
  if (isRead) clearUnread(db, session.id)

  const counts = new Map<string, number>()
  for (const change of changes.slice(isRead ? lastReply : 0))
    if (change.type === 'unknown') counts.set(change.kind, (counts.get(change.kind) ?? 0) + 1)
  for (const [kind, count] of counts) noteUnread(db, session, skippedKind(kind), count, Math.min(time, Date.now()))
}
