import { z } from 'zod'
import { asAdditionalContext } from '../additional-context.ts'
import type { Hint } from '../agent.ts'
import { optionalText } from '../lenient.ts'
import { errorReason } from './errors.ts'

const Payload = z.object({
  session_id: z.string().min(1).max(200),
  hook_event_name: z.string().optional(),
  transcript_path: optionalText,
  cwd: optionalText,
  source: optionalText,
  error: optionalText,
  notification_type: optionalText,
})

export function hint(payload: unknown): Hint | undefined {
  const hook = Payload.safeParse(payload).data
  return hook && { nativeId: hook.session_id, path: hook.transcript_path, cwd: hook.cwd, ...newsIn(hook) }
}

function newsIn(hook: z.infer<typeof Payload>): Omit<Hint, 'nativeId'> {
  switch (hook.hook_event_name) {
    case 'SessionStart':
      if (hook.source === 'compact') return { event: 'activity' }
      return {
        event: 'start',
        status: 'idle',
        tell: asAdditionalContext,
        isNew: hook.source !== 'resume' && hook.source !== 'fork',
      }
    case 'UserPromptSubmit':
      return { event: 'prompt', status: 'running' }
    case 'Stop':
      return { event: 'response', status: 'idle' }
    case 'StopFailure':
      return { event: 'response', status: 'error', reason: errorReason(hook.error) }
    case 'SessionEnd':
      return { event: 'end', status: 'stopped' }
    case 'PermissionRequest':
      return { event: 'activity', status: 'waiting', reason: 'permission' }
    case 'Notification':
      return hook.notification_type === 'permission_prompt'
        ? { event: 'activity', status: 'waiting', reason: 'permission' }
        : { event: 'activity' }
    default:
      return { event: 'activity' }
  }
}
