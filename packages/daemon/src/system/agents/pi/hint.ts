import { z } from 'zod'
import type { CallerClues, Hint } from '../agent.ts'
import { newsOf } from '../hooks.ts'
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
  if (!event) return undefined
  const news = newsOf(event.type, {
    session_start: { event: 'start', status: 'idle', tell: (text) => text, isNew: event.isNew },
    before_agent_start: { event: 'prompt', status: 'running', tell: (text) => text },
    // It follows errors too, so how the turn ended is left to the transcript.
    agent_end: { event: 'response' },
    session_shutdown: { event: 'end', status: 'stopped' },
  })
  return { nativeId: event.sessionId, path: event.path, cwd: event.cwd, ...news }
}

export function callerId({ meta }: CallerClues): string | undefined {
  return z.string().safeParse(meta[SESSION_KEY]).data
}
