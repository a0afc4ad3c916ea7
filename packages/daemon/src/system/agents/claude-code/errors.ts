import { type StatusReport, USAGE_LIMIT } from '../../../model/status.ts'
import type { ChainRecord } from './schema.ts'

/** Older releases have no field that tells a limit, only the notice. */
const LIMIT_NOTICE =
  /(?<!not your )usage limit|(^|hour |weekly |session |opus |sonnet |spend )limit reached|hit your .{0,30}limit|out of (extra usage|usage credits)|credit balance/i
const RESET_IN_NOTICE = /limit reached\|(\d{10})$/

/** What an error's row says. A limit and a throttle share the code `rate_limit` and the status 429. */
export function errorStatus(row: ChainRecord, notice: string): StatusReport {
  if (!isLimit(row, notice)) return { status: 'error', reason: inWords(row.error) }
  const seconds = row.quotaLimits?.resetsAt ?? Number(RESET_IN_NOTICE.exec(notice)?.[1])
  return { status: 'error', reason: USAGE_LIMIT, resetsAt: seconds ? seconds * 1000 : undefined }
}

/** The hook has only the code, so for `rate_limit` it leaves the reason to the row. */
export function hookReason(code: string | undefined): string | undefined {
  if (code === 'billing_error') return USAGE_LIMIT
  return code && code !== 'rate_limit' && code !== 'unknown' ? inWords(code) : undefined
}

function isLimit(row: ChainRecord, notice: string): boolean {
  const { error, apiError, apiErrorType, apiErrorIsTransient, quotaLimits } = row
  if (apiErrorIsTransient) return false
  if (error === 'billing_error' || [apiError, apiErrorType].includes('usage_limit_reached')) return true
  return quotaLimits ? quotaLimits.status === 'rejected' : LIMIT_NOTICE.test(notice)
}

function inWords(code: string | undefined): string {
  return code && code !== 'unknown' ? code.replaceAll('_', ' ') : 'API error'
}
