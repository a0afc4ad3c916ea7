import { z } from 'zod'
import type { Hint } from '../../agent.ts'
import { lenient } from '../../lenient.ts'
import { retryStatus } from '../../provider-errors.ts'
import type { Json } from '../json.ts'
import { Failure } from './schema.ts'
import { failureStatus, isAbort } from './status.ts'

const Retry = z.object({
  type: z.literal('retry'),
  message: z.string().default(''),
  /** When the next attempt is due. It follows the provider's `retry-after`, however distant. */
  next: lenient(z.number()),
  /** What OpenCode offers the user when one of its own plans is used up. */
  action: lenient(z.object({ reason: z.string() })),
})

export function newsIn(type: string, properties: Json): Partial<Hint> | undefined {
  switch (type) {
    // It follows errors too, so how the turn ended is left to the transcript.
    case 'session.idle':
      return { event: 'response' }
    // Retries leave no trace in the database.
    case 'session.status': {
      const retry = Retry.safeParse(properties.status).data
      if (!retry) return undefined
      const time = Date.now()
      const { message, next = time, action } = retry
      const status = retryStatus({ message, time, wait: next - time, isLimit: action?.reason.endsWith('_limit') })
      return { ...status, waitsForReset: status.status === 'error' }
    }
    case 'session.error': {
      const error = Failure.safeParse(properties.error).data
      // OpenCode answers an overflow by compacting and going on.
      return !error || isAbort(error) || error.name === 'ContextOverflowError'
        ? undefined
        : failureStatus(error, Date.now())
    }
    default:
      return undefined
  }
}
