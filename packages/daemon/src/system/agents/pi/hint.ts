import { z } from 'zod'
import type { CallerClues, Hint, News } from '../agent.ts'
import { optionalText } from '../lenient.ts'

/** The key in a call's `_meta` under which the extension names its session. */
export const SESSION_KEY = 'handshake/piSessionId'

const Payload = z.object({
  type: z.string(),
  sessionId: z.string().min(1).max(200),
  path: optionalText,
  cwd: optionalText,
  isNew: z.boolean().catch(false),
})

export function hint(payload: unknown): Hint | undefined {
  const event = Payload.safeParse(payload).data
  return event && { nativeId: event.sessionId, path: event.path, cwd: event.cwd, ...newsIn(event) }
}

function newsIn({ type, isNew }: z.infer<typeof Payload>): News {
  switch (type) {
    case 'session_start':
      return { event: 'start', status: 'idle', tell: (text) => text, isNew }
    case 'before_agent_start':
      return { event: 'prompt', status: 'running' }
    // It follows errors too, so how the turn ended is left to the transcript.
    case 'agent_end':
      return { event: 'response' }
    case 'session_shutdown':
      return { event: 'end', status: 'stopped' }
    default:
      return { event: 'activity' }
  }
}

export function callerId({ meta }: CallerClues): string | undefined {
  return z.string().safeParse(meta[SESSION_KEY]).data
}
