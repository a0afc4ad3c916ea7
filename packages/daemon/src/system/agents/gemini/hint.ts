import type { z } from 'zod'
import type { News } from '../agent.ts'
import { asAdditionalContext, HookPayload, hintFrom } from '../command-hook.ts'
import { optionalText } from '../lenient.ts'

const Payload = HookPayload.extend({ notification_type: optionalText })

export const hint = hintFrom(Payload, newsIn)

function newsIn(hook: z.infer<typeof Payload>): News {
  switch (hook.hook_event_name) {
    case 'SessionStart':
      return { event: 'start', status: 'idle', isNew: hook.source !== 'resume' }
    // What the start hook prints goes before a headless prompt, and Gemini then drops that prompt when it resumes.
    case 'BeforeAgent':
      return { event: 'prompt', status: 'running', tell: (text) => asAdditionalContext(text, 'BeforeAgent') }
    case 'AfterAgent':
      return { event: 'response', status: 'idle' }
    case 'SessionEnd':
      return { event: 'end', status: 'stopped' }
    default:
      return hook.notification_type === 'ToolPermission'
        ? { event: 'activity', status: 'waiting', reason: 'permission' }
        : { event: 'activity' }
  }
}
