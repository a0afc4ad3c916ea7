import { z } from 'zod'
import { mentionsLimit, USAGE_LIMIT } from '../../model/status.ts'
import type { Hint } from '../agent.ts'
import { lenient } from '../lenient.ts'
import { Failure } from './v1/schema.ts'
import { failureStatus, isAbort } from './v1/status.ts'

const Payload = z.object({
  type: z.string(),
  sessionID: z.string().min(1),
  directory: z.string().optional(),
  properties: z
    .object({
      status: lenient(z.object({ type: z.string(), message: z.string().optional() })),
      error: lenient(Failure),
    })
    .catch({}),
})

export function hint(payload: unknown): Hint | undefined {
  const event = Payload.safeParse(payload).data
  return event && { nativeId: event.sessionID, cwd: event.directory, ...newsIn(event) }
}

function newsIn({ type, properties: { status, error } }: z.infer<typeof Payload>): Omit<Hint, 'nativeId'> {
  switch (type) {
    // It follows errors too, so how the turn ended is left to the transcript.
    case 'session.idle':
      return { event: 'response' }
    case 'session.started':
    case 'session.resumed':
      return { event: 'start', tell: (text) => text, isNew: type === 'session.started' }
    case 'session.closed':
      return { event: 'end', status: 'stopped' }
    case 'permission.asked':
      return { event: 'activity', status: 'waiting', reason: 'permission' }
    case 'question.asked':
      return { event: 'activity', status: 'waiting', reason: 'question' }
    case 'permission.replied':
    case 'question.replied':
      return { event: 'activity', status: 'running' }
    // Retries can last until a limit resets, and leave no trace in the database meanwhile.
    case 'session.status':
      if (status?.type !== 'retry') return { event: 'activity' }
      if (mentionsLimit(status.message ?? '')) return { event: 'activity', status: 'error', reason: USAGE_LIMIT }
      return { event: 'activity', status: 'waiting', reason: 'retry' }
    // OpenCode answers an overflow by compacting and going on.
    case 'session.error':
      if (!error || isAbort(error) || error.name === 'ContextOverflowError') return { event: 'activity' }
      return { event: 'activity', ...failureStatus(error) }
    default:
      return { event: 'activity' }
  }
}
