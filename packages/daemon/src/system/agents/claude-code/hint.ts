import { z } from 'zod'
import { ACTIVITY, AWAITS_PERMISSION, claudeEvents, HookPayload, hintFrom } from '../hooks.ts'
import { optionalText } from '../lenient.ts'
import { hookReason } from './errors.ts'

const Payload = HookPayload.extend({
  hook_event_name: z.string().optional(),
  error: optionalText,
  notification_type: optionalText,
})

export const hint = hintFrom(Payload, ({ source, error, notification_type }) => ({
  ...claudeEvents(source),
  StopFailure: { event: 'response', status: 'error', reason: hookReason(error) },
  Notification: notification_type === 'permission_prompt' ? AWAITS_PERMISSION : ACTIVITY,
}))
