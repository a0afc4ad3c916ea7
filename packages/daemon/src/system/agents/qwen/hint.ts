import type { News } from '../agent.ts'
import { ACTIVITY, AWAITS_PERMISSION, claudeEvents, HookPayload, hintFrom, newsOf } from '../hooks.ts'
import { optionalText } from '../lenient.ts'
import { errorStatus, limitIn } from '../provider-errors.ts'

const Payload = HookPayload.extend({
  prompt: optionalText,
  error: optionalText,
  error_details: optionalText,
  notification_type: optionalText,
})

const NOTIFICATIONS: Record<string, News> = {
  permission_prompt: AWAITS_PERMISSION,
  // All that shows of a request that the user cancelled.
  idle_prompt: { event: 'activity', status: 'idle' },
}

export const hint = hintFrom(Payload, ({ source, prompt, error, error_details, notification_type }) => ({
  ...claudeEvents(source),
  // It also fires after each round of tool results, with no prompt.
  ...(prompt === '' && { UserPromptSubmit: ACTIVITY }),
  StopFailure: failure(error_details ?? error ?? 'API error', error),
  Notification: newsOf(notification_type, NOTIFICATIONS),
}))

/** Where the words name a limit, the transcript has the provider's own, and the time from which to count its reset. */
function failure(message: string, code: string | undefined): News {
  const isInTranscript = limitIn({ message }) || message.includes('Qwen OAuth')
  const report = isInTranscript ? undefined : errorStatus({ message, persists: code === 'rate_limit' })
  return { event: 'response', status: 'error', reason: report?.reason }
}
