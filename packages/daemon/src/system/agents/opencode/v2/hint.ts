import type { Hint } from '../../agent.ts'
import type { Json } from '../json.ts'
import { Failure } from './schema.ts'
import { failureStatus } from './status.ts'

/** The end of a turn has a status, because the answer to a prompt may be reported after the rows that it led to. */
export function newsIn(type: string, properties: Json): Partial<Hint> | undefined {
  switch (type) {
    case 'session.execution.succeeded':
    case 'session.execution.interrupted':
      return { event: 'response', status: 'idle' }
    case 'session.execution.failed': {
      const error = Failure.safeParse(properties.error).data
      return { event: 'response', ...(error && failureStatus(error, Date.now())) }
    }
    default:
      return undefined
  }
}
