// A request that fails leaves only a line of telemetry, one for each attempt, and nothing marks the last.
import { z } from 'zod'
import { type Message, only } from '../../../model/message.ts'
import { type StatusReport, USAGE_LIMIT } from '../../../model/status.ts'
import { errorStatus, LONGEST_THROTTLE, retryStatus } from '../provider-errors.ts'
import type { Telemetry } from './schema.ts'

export interface Meaning {
  message?: Message
  status?: StatusReport
}

/** The requests that have failed in a row. */
export const Failures = z.object({
  /** When the first of the 429s came. */
  since: z.number().optional(),
  isNoted: z.boolean().default(false),
})
type Failures = z.infer<typeof Failures>

export function readError(failures: Failures, event: Telemetry, time: number | undefined): Meaning {
  const { error_message: message = 'API error', error_type: type = '', status_code: code } = event
  if (/abort/i.test(type)) return {}
  failures.since = code === 429 ? (failures.since ?? time) : undefined
  const error = { message, time, persists: (time ?? 0) - (failures.since ?? Infinity) > LONGEST_THROTTLE }
  const isRetried = !code || code === 429 || code >= 500
  const status = isRetried ? retryStatus(error) : errorStatus(error)
  // A subagent's other failures come back as its result.
  if (event.subagent_name && status.reason !== USAGE_LIMIT) return {}
  if (status.status !== 'error' || failures.isNoted) return { status }
  failures.isNoted = true
  return { status, message: only('system', { type: 'notice', kind: 'error', text: message }) }
}
