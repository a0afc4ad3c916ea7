import { z } from 'zod'
import { USAGE_LIMIT } from '../../../model/status.ts'
import type { Hint } from '../agent.ts'
import { AWAITS_PERMISSION, newsOf } from '../hooks.ts'
import { lenient, optionalFlag, optionalText } from '../lenient.ts'

const Payload = z.object({
  hook_event_name: z.string(),
  session_id: z.string().min(1),
  cwd: optionalText,
  extra: z.object({ is_first_turn: optionalFlag, failed: optionalFlag, status_code: lenient(z.number()) }).catch({}),
})

export function hint(payload: unknown): Hint | undefined {
  const hook = Payload.safeParse(payload).data
  if (!hook) return undefined
  const { is_first_turn: isNew, failed, status_code } = hook.extra
  const isLimit = status_code === 429 || status_code === 402
  const news = newsOf(hook.hook_event_name, {
    // The only hook whose output reaches the model.
    pre_llm_call: { event: 'prompt', status: 'running', tell: (context) => JSON.stringify({ context }), isNew },
    pre_approval_request: AWAITS_PERMISSION,
    // A failed request leaves no row. If a retry succeeds, its reply clears the error.
    api_request_error: { event: 'activity', status: 'error', reason: isLimit ? USAGE_LIMIT : 'request failed' },
    // Despite its name, it ends every turn. After a failure, the request's own error is the better reason.
    on_session_end: failed ? { event: 'response' } : { event: 'response', status: 'idle' },
    on_session_finalize: { event: 'end', status: 'stopped' },
  })
  return { nativeId: hook.session_id, cwd: hook.cwd, ...news }
}
