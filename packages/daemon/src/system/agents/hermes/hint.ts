import { z } from 'zod'
import type { StatusReport } from '../../../model/status.ts'
import type { Hint } from '../agent.ts'
import { AWAITS_PERMISSION, newsOf } from '../hooks.ts'
import { lenient, optionalFlag, optionalText } from '../lenient.ts'
import { limitIn } from '../provider-errors.ts'

const count = lenient(z.number())
const Extra = z.object({
  is_first_turn: optionalFlag,
  failed: optionalFlag,
  status_code: count,
  reason: optionalText,
  retryable: optionalFlag,
  /** From 0. Despite its name, `max_retries` counts the first attempt too. */
  retry_count: count,
  max_retries: count,
  error: lenient(z.object({ message: z.string() })),
})

const Payload = z.object({
  hook_event_name: z.string(),
  session_id: z.string().min(1),
  cwd: optionalText,
  extra: Extra.catch({}),
})

export function hint(payload: unknown): Hint | undefined {
  const hook = Payload.safeParse(payload).data
  if (!hook) return undefined
  const { is_first_turn: isNew, failed } = hook.extra
  const news = newsOf(hook.hook_event_name, {
    // The only hook whose output reaches the model.
    pre_llm_call: { event: 'prompt', status: 'running', tell: (context) => JSON.stringify({ context }), isNew },
    pre_approval_request: AWAITS_PERMISSION,
    // A failed request leaves no row. If a retry succeeds, its reply clears the error.
    api_request_error: { event: 'activity', ...failureStatus(hook.extra) },
    // Despite its name, it ends every turn. After a failure, the request's own error is the better reason.
    on_session_end: failed ? { event: 'response' } : { event: 'response', status: 'idle' },
    on_session_finalize: { event: 'end', status: 'stopped' },
  })
  return { nativeId: hook.session_id, cwd: hook.cwd, ...news }
}

function failureStatus(extra: z.infer<typeof Extra>): StatusReport {
  const { status_code, reason, retryable, retry_count = 0, max_retries = Infinity, error } = extra
  const limit = limitIn({
    message: error?.message ?? '',
    time: Date.now(),
    isLimit: reason === 'billing' || (status_code === 402 && !retryable),
    persists: status_code === 429 && (retryable === false || retry_count + 1 >= max_retries),
  })
  return limit ?? { status: 'error', reason: 'request failed' }
}
