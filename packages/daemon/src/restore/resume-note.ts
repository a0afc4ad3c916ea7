import type { Hint } from '../agents/agent.ts'
import { keyOf } from '../capture/queue.ts'
import { MARK } from '../model/marks.ts'
import { redact } from '../redact/redact.ts'
import type { Move } from './plan.ts'

/** Nothing may be written into an original session, so its drift waits here for the hook that fires as it resumes. */
export interface ResumeNotes {
  leave(move: Move): Promise<void>
  /** A session's note. It goes once a hook can tell it, or the conversation has moved on without it. */
  take(agent: string, hint: Hint): string | undefined
}

export function createResumeNotes(): ResumeNotes {
  const notes = new Map<string, string>()
  return {
    async leave({ session, destination, redact: redacting }) {
      const key = keyOf(session.agent, session.nativeId)
      const drift = (await destination.tree).git?.drift ?? []
      const note = [
        `${MARK} The working tree changed before this session was resumed, so read files again:`,
        ...drift.map((line) => `- ${line}`),
      ].join('\n')
      if (drift.length === 0) notes.delete(key)
      else notes.set(key, redacting ? redact(note).value : note)
    },
    take(agent, { nativeId, event, tell }) {
      const key = keyOf(agent, nativeId)
      const note = notes.get(key)
      if (tell || event === 'response') notes.delete(key)
      return note
    },
  }
}
