import { z } from 'zod'
import { ACTIVITY, AWAITS_PERMISSION, asAdditionalContext, HookPayload, hintFrom } from '../hooks.ts'
import { optionalText } from '../lenient.ts'
import { hookReason } from './errors.ts'

const Payload = HookPayload.extend({
  hook_event_name: z.string().optional(),
  error: optionalText,
  notification_type: optionalText,
})

export const hint = hintFrom(Payload, ({ source, error, notification_type }) => ({
  SessionStart:
    source === 'compact'
      ? ACTIVITY
      : { event: 'start', status: 'idle', tell: asAdditionalContext, isNew: source !== 'resume' && source !== 'fork' },
  UserPromptSubmit: {
    event: 'prompt',
    status: 'running',
    tell: (text) => asAdditionalContext(text, 'UserPromptSubmit'),
  },
  Stop: { event: 'response', status: 'idle' },
  StopFailure: { event: 'response', status: 'error', reason: hookReason(error) },
  SessionEnd: { event: 'end', status: 'stopped' },
  PermissionRequest: AWAITS_PERMISSION,
  Notification: notification_type === 'permission_prompt' ? AWAITS_PERMISSION : ACTIVITY,
}))
