import { keyOf } from '../history/capture/queue.ts'
import type { SessionName } from '../model/session.ts'

/** Texts that wait, one for each session, until a hook can tell them to its model. They live in memory. */
export interface PendingHints {
  /** Replaces what was waiting, if only with nothing. */
  leave(session: SessionName, text: string | undefined): void
  take(session: SessionName): string | undefined
}

export function createPendingHints(): PendingHints {
  const waiting = new Map<string, string>()
  return {
    leave({ agent, nativeId }, text) {
      if (text) waiting.set(keyOf(agent, nativeId), text)
      else waiting.delete(keyOf(agent, nativeId))
    },
    take({ agent, nativeId }) {
      const text = waiting.get(keyOf(agent, nativeId))
      waiting.delete(keyOf(agent, nativeId))
      return text
    },
  }
}
