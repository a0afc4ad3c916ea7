import type { Session } from '../model/session.ts'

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
  expect(session: Session): void
  cancel(session: Session): void
  /** Stops waiting for the transcripts. */
  flush(): Promise<void>
}

export function announcedResponses(settle: (session: Session) => Promise<void>): AnnouncedResponses {
  const expected = new Map<string, { session: Session; timer: NodeJS.Timeout }>()
  const settling = new Set<Promise<void>>()

  function cancel({ id }: Session): void {
    clearTimeout(expected.get(id)?.timer)
    expected.delete(id)
  }

  function giveUp(session: Session): void {
    cancel(session)
    const work = settle(session).finally(() => settling.delete(work))
    settling.add(work)
  }

  return {
    expect(session) {
      cancel(session)
      expected.set(session.id, { session, timer: setTimeout(giveUp, REPLY_GRACE, session) })
    },
    cancel,
    async flush() {
      for (const { session } of expected.values()) giveUp(session)
      await Promise.all(settling)
    },
  }
}
