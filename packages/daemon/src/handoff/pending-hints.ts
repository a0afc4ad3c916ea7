import { keyOf } from '../history/capture/queue.ts'
import type { SessionName } from '../model/session.ts'

/** With the paths that each names, more would pass what an agent takes from a hook. */
const MAX_LASTING = 3

/** Texts that wait until a hook can tell them to a session's model, once. They live in memory. */
export interface PendingHints {
  /** A text for the next turn only. It replaces the one that was left before, if only with nothing. */
  leave(session: SessionName, text: string | undefined): void
  /** A text that waits for as long as it takes. */
  add(session: SessionName, text: string): void
  take(session: SessionName): string | undefined
}

export function createPendingHints(): PendingHints {
  const passing = new Map<string, string>()
  const lasting = new Map<string, string[]>()
  return {
    leave({ agent, nativeId }, text) {
      if (text) passing.set(keyOf(agent, nativeId), text)
      else passing.delete(keyOf(agent, nativeId))
    },
    add({ agent, nativeId }, text) {
      const key = keyOf(agent, nativeId)
      lasting.set(key, [...(lasting.get(key) ?? []), text].slice(-MAX_LASTING))
    },
    take({ agent, nativeId }) {
      const key = keyOf(agent, nativeId)
      const texts = [...(lasting.get(key) ?? []), passing.get(key)].filter(Boolean)
      lasting.delete(key)
      passing.delete(key)
      return texts.join('\n\n') || undefined
    },
  }
}
