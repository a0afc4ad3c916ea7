import { ACTIVITY, AWAITS_PERMISSION, asAdditionalContext, HookPayload, hintFrom } from '../hooks.ts'
import { optionalText } from '../lenient.ts'

const Payload = HookPayload.extend({ notification_type: optionalText })

export const hint = hintFrom(Payload, ({ source, notification_type }) => ({
  SessionStart: { event: 'start', status: 'idle', isNew: source !== 'resume' },
  // What the start hook prints goes before a headless prompt, and Gemini then drops that prompt when it resumes.
  BeforeAgent: { event: 'prompt', status: 'running', tell: (text) => asAdditionalContext(text, 'BeforeAgent') },
  AfterAgent: { event: 'response', status: 'idle' },
  SessionEnd: { event: 'end', status: 'stopped' },
  Notification: notification_type === 'ToolPermission' ? AWAITS_PERMISSION : ACTIVITY,
}))
