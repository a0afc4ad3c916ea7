import type { Session } from '../../model/session.ts'
import type { Database } from '../../system/store/database.ts'
import { messageById } from '../../system/store/messages.ts'

/** After this long, the agent may have begun to change files. */
const JUST_NOW = 10_000

/**
 * The session as it stood before a prompt that has just been submitted, or nothing when it is too late for that.
 * `hookTime` is when a hook announced the prompt, which may not be on disk yet.
 */
export function beforePrompt(db: Database, session: Session, hookTime?: number): Session | undefined {
  const last = session.head === null ? undefined : messageById(db, session.head)
  const isRecent = (time = 0): boolean => Math.abs(Date.now() - time) < JUST_NOW
  if (last?.role === 'user' && isRecent(last.time)) {
    // A prompt that is typed while the agent works follows a tool result, and begins no turn.
    const before = last.parent === null ? undefined : messageById(db, last.parent)
    return before?.role === 'tool' || last.parts.some(({ type }) => type === 'tool_result')
      ? undefined
      : { ...session, head: last.parent }
  }
  return hookTime !== undefined && isRecent(hookTime) && (last?.time ?? 0) <= hookTime ? session : undefined
}
