import { z } from 'zod'
import { asAdditionalContext } from '../additional-context.ts'
import type { Hint } from '../agent.ts'
import { optionalText } from '../lenient.ts'

const Payload = z.object({
  session_id: z.string().min(1).max(200),
  hook_event_name: optionalText,
  transcript_path: optionalText,
  cwd: optionalText,
  source: optionalText,
  notification_type: optionalText,
})

export function hint(payload: unknown): Hint | undefined {
  const hook = Payload.safeParse(payload).data
  return hook && { nativeId: hook.session_id, path: hook.transcript_path, cwd: hook.cwd, ...newsIn(hook) }
}

function newsIn(hook: z.infer<typeof Payload>): Omit<Hint, 'nativeId'> {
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
