import { USAGE_LIMIT } from '../../../model/status.ts'

/** Older releases give no error code, only the notice. */
const LIMIT_NOTICE = /usage limit|limit reached|hit your .{0,20}limit|out of extra usage|credit balance/i

export function errorReason(code: string | undefined, notice = ''): string {
  if (code === 'rate_limit' || code === 'billing_error' || LIMIT_NOTICE.test(notice)) return USAGE_LIMIT
  return code && code !== 'unknown' ? code.replaceAll('_', ' ') : 'API error'
}
