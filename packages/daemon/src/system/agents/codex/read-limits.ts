import { z } from 'zod'
import type { Change } from '../../../model/change.ts'
import { type StatusReport, USAGE_LIMIT, type UsageWindow } from '../../../model/status.ts'
import { oneLine } from '../../../model/text.ts'
import { compiled } from '../compiled.ts'
import { lenient, optionalText } from '../lenient.ts'
import type { Thread } from './thread.ts'

const REASON_LENGTH = 120

/** A plan's limit, an account without credit, or a cap on a project, key or organization. */
const LIMIT_CODE = /^(usage|\w+_spend)_limit_exceeded$/
/** Codex's own sentences for those, which are all that hooks and older rollouts have. */
export const LIMIT_NOTICE = /hit your usage limit|^Quota exceeded\.|out of credits|spend (cap|limit)/i

const Window = lenient(
  z.object({ used_percent: z.number(), resets_at: z.number(), window_minutes: lenient(z.int().positive()) }),
)
const rateLimitsIn = compiled(z.object({ limit_id: optionalText, primary: Window, secondary: Window }))

/** What a `token_count` event says of the plan. One comes just before a limit's error, which has no reset time itself. */
export function readRateLimits(thread: Thread, value: unknown): Change[] {
  const limits = value ? rateLimitsIn(value) : undefined
  if (!limits) return []
  const windows = (['primary', 'secondary'] as const).flatMap((name): UsageWindow | [] => {
    const window = limits[name]
    if (!window) return []
    return { name, minutes: window.window_minutes, usedPercent: window.used_percent, resetsAt: window.resets_at * 1000 }
  })
  const spent = windows.filter(({ usedPercent }) => usedPercent >= 100)
  thread.resetsAt = spent.length > 0 ? Math.max(...spent.map(({ resetsAt }) => resetsAt)) : undefined
  // Any other id is one model's own allowance.
  const ofPlan = (limits.limit_id ?? 'codex') === 'codex'
  return ofPlan && windows.length > 0 && thread.time ? [{ type: 'windows', windows, time: thread.time }] : []
}

export function failureStatus({ resetsAt }: Thread, message: string, code: unknown): StatusReport {
  const isLimit =
    code && code !== 'other' ? typeof code === 'string' && LIMIT_CODE.test(code) : LIMIT_NOTICE.test(message)
  return isLimit
    ? { status: 'error', reason: USAGE_LIMIT, resetsAt }
    : { status: 'error', reason: oneLine(message, REASON_LENGTH) }
}
