import { z } from 'zod'
import { USAGE_LIMIT } from '../../../model/status.ts'
import type { Hint, News } from '../agent.ts'
import { lenient, optionalFlag, optionalText } from '../lenient.ts'

const Payload = z.object({
  hook_event_name: z.string(),
  session_id: z.string().min(1),
  cwd: optionalText,
  extra: z.object({ is_first_turn: optionalFlag, failed: optionalFlag, status_code: lenient(z.number()) }).catch({}),
})

export function hint(payload: unknown): Hint | undefined {
  const hook = Payload.safeParse(payload).data
  return hook && { nativeId: hook.session_id, cwd: hook.cwd, ...newsIn(hook) }
}

function newsIn({ hook_event_name, extra }: z.infer<typeof Payload>): News {
  switch (hook_event_name) {
    // The only hook whose output reaches the model.
    case 'pre_llm_call':
      return {
        event: 'prompt',
        status: 'running',
        tell: (context) => JSON.stringify({ context }),
        isNew: extra.is_first_turn,
      }
    case 'pre_approval_request':
      return { event: 'activity', status: 'waiting', reason: 'permission' }
    // A failed request leaves no row. If a retry succeeds, its reply clears the error.
    case 'api_request_error': {
      const isLimit = extra.status_code === 429 || extra.status_code === 402
      return { event: 'activity', status: 'error', reason: isLimit ? USAGE_LIMIT : 'request failed' }
    }
    // Despite its name, it ends every turn. After a failure, the request's own error is the better reason.
    case 'on_session_end':
      return extra.failed ? { event: 'response' } : { event: 'response', status: 'idle' }
    case 'on_session_finalize':
      return { event: 'end', status: 'stopped' }
    default:
      return { event: 'activity' }
  }
}
