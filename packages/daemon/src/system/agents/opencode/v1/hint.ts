import { z } from 'zod'
import type { Hint } from '../../agent.ts'
import { retryStatus } from '../failure.ts'
import type { Json } from '../json.ts'
import { Failure } from './schema.ts'
import { failureStatus, isAbort } from './status.ts'

const Retry = z.object({ type: z.literal('retry'), message: z.string().default('') })

export function newsIn(type: string, properties: Json): Partial<Hint> | undefined {
  switch (type) {
    // It follows errors too, so how the turn ended is left to the transcript.
    case 'session.idle':
      return { event: 'response' }
    // Retries leave no trace in the database.
    case 'session.status': {
      const retry = Retry.safeParse(properties.status).data
      return retry && retryStatus(retry.message)
    }
    case 'session.error': {
      const error = Failure.safeParse(properties.error).data
      // OpenCode answers an overflow by compacting and going on.
      return !error || isAbort(error) || error.name === 'ContextOverflowError' ? undefined : failureStatus(error)
    }
    default:
      return undefined
  }
}
