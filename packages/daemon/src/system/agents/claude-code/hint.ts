import { z } from 'zod'
import type { News } from '../agent.ts'
import { asAdditionalContext, HookPayload, hintFrom } from '../command-hook.ts'
import { optionalText } from '../lenient.ts'
import { errorReason } from './errors.ts'

const Payload = HookPayload.extend({
  hook_event_name: z.string().optional(),
  error: optionalText,
  notification_type: optionalText,
})

export const hint = hintFrom(Payload, newsIn)

function newsIn(hook: z.infer<typeof Payload>): News {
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
