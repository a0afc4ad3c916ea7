import { mentionsLimit, type StatusReport, USAGE_LIMIT } from '../../../model/status.ts'
import { oneLine } from '../../../model/text.ts'

const REASON_LENGTH = 80

/** Where a provider's error leaves a session. */
export function errorStatus(message: string, httpStatus?: number, body = ''): StatusReport {
  const isLimit = httpStatus === 429 || mentionsLimit(`${message} ${body}`)
  return { status: 'error', reason: isLimit ? USAGE_LIMIT : oneLine(message, REASON_LENGTH) }
}

/** Retries can last until a limit resets, so a limit is reported before they end. */
export function retryStatus(message: string): StatusReport {
  return mentionsLimit(message) ? { status: 'error', reason: USAGE_LIMIT } : { status: 'waiting', reason: 'retry' }
}
