import { keyOf } from '../history/capture/queue.ts'
import type { SessionName } from '../model/session.ts'
import type { Database } from '../system/store/database.ts'
import { addHint, deleteHint, hintsOf, type StoredHint } from '../system/store/hints.ts'

/** With the paths that each names, more would pass what an agent takes from a hook. */
const MAX_LASTING = 3

/** Texts that wait until a hook can tell them to a session's model, once. */
export interface PendingHints {
  /** A text for the next turn only. It replaces the one that was left before, if only with nothing. */
  leave(session: SessionName, text: string | undefined): void
  /** Like `leave`, but kept in memory: the session is not saved yet, and the text quotes others that may be forgotten. */
  greet(session: SessionName, text: string | undefined): void
  /** A text that waits for as long as it takes. */
  add(session: SessionName, text: string): void
  take(session: SessionName): string | undefined
}

export function createPendingHints(db: Database, onError: (error: unknown) => void): PendingHints {
  const greetings = new Map<string, string>()
  /** Rows that are yet to be deleted, since a hook cannot wait for a job that is writing. */
  const spent = new Set<number>()
  const waiting = (session: SessionName): StoredHint[] => hintsOf(db, session).filter(({ id }) => !spent.has(id))
  const write = (work: () => void): void => void db.lock.whenFree(work).catch(onError)

  function spend(hints: StoredHint[]): void {
    for (const { id } of hints) {
      spent.add(id)
      write(() => {
        deleteHint(db, id)
        spent.delete(id)
      })
    }
  }

  function lapse(session: SessionName): void {
    greetings.delete(keyOf(session.agent, session.nativeId))
    spend(waiting(session).filter(({ isLasting }) => !isLasting))
  }

  return {
    leave(session, text) {
      lapse(session)
      if (text) write(() => addHint(db, session, text, false))
    },
    greet(session, text) {
      lapse(session)
      if (text) greetings.set(keyOf(session.agent, session.nativeId), text)
    },
    add: (session, text) =>
      write(() => {
        addHint(db, session, text, true)
        const lasting = waiting(session).filter(({ isLasting }) => isLasting)
        spend(lasting.slice(0, -MAX_LASTING))
      }),
    take(session) {
      const key = keyOf(session.agent, session.nativeId)
      const hints = waiting(session)
      const texts = [...hints.map(({ text }) => text), greetings.get(key)].filter(Boolean)
      spend(hints)
      greetings.delete(key)
      return texts.join('\n\n') || undefined
    },
  }
}
