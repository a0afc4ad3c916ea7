import type { Session } from '../../model/session.ts'
import type { Database } from '../../system/store/database.ts'
import { listSessions } from '../../system/store/session-queries.ts'
import { progressOf } from '../../system/store/sources.ts'
import { lastTransitions } from '../../system/store/transitions.ts'
import type { Saved } from './save.ts'

/** Later than this, the working tree can no longer be taken for the one that a response left. */
const FRESH_FOR = 2 * 60_000
/** Claude Code fires Stop 100 to 200 ms before the reply reaches the file. */
const REPLY_GRACE = 1000

export function isFresh(time: number): boolean {
  return Math.abs(Date.now() - time) < FRESH_FOR
}

/** Whether a save's response has only just been given: by its own time, or because it was not there a moment ago. */
export function justResponded({ response, previousSave = 0 }: Saved): boolean {
  return response !== undefined && (isFresh(response.time) || isFresh(previousSave))
}

/** Responses that a hook has announced. Normally the transcript shows their end first; this is for when it does not. */
export interface AnnouncedResponses {
  expect(session: Session, firedAt: number): void
  cancel(session: Session): void
  /** Stops waiting for the transcripts. */
  flush(): Promise<void>
}

/** Whether the next turn has begun since a hook announced the end of one. */
export function hasMovedOn({ status, statusSeenAt }: Session, firedAt: number): boolean {
  return status === 'running' && statusSeenAt > firedAt
}

/** The sessions whose response ended a moment ago. */
export function justFinished(db: Database): Session[] {
  return listSessions(db, { since: Date.now() - FRESH_FOR }).filter(
    (session) =>
      hasAnswered(db, session) && isFresh(session.updatedAt) && progressOf(db, session.agent, session.nativeId),
  )
}

/** A headless run stops at the very time of its answer. */
function hasAnswered(db: Database, { id, status, statusSince }: Session): boolean {
  if (status !== 'stopped') return status === 'idle' || status === 'error'
  const [before] = lastTransitions(db, id, 2)
  return before?.status === 'idle' && before.time === statusSince
}

export function announcedResponses(settle: (session: Session, firedAt: number) => Promise<void>): AnnouncedResponses {
  const expected = new Map<string, { session: Session; firedAt: number; timer: NodeJS.Timeout }>()
  const settling = new Set<Promise<void>>()

  function cancel({ id }: Session): void {
    clearTimeout(expected.get(id)?.timer)
    expected.delete(id)
  }

  function giveUp(session: Session, firedAt: number): void {
    cancel(session)
    const work = settle(session, firedAt).finally(() => settling.delete(work))
    settling.add(work)
  }

  return {
    expect(session, firedAt) {
      cancel(session)
      expected.set(session.id, { session, firedAt, timer: setTimeout(giveUp, REPLY_GRACE, session, firedAt) })
    },
    cancel,
    async flush() {
      for (const { session, firedAt } of expected.values()) giveUp(session, firedAt)
      await Promise.all(settling)
    },
  }
}
