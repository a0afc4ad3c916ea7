import { z } from 'zod'
import type { Hint } from '../agent.ts'
import { optionalText } from '../lenient.ts'
import { asAdditionalContext } from '../session-start.ts'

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
      return { event: 'start', status: 'idle', tell: asAdditionalContext, isNew: hook.source !== 'resume' }
    case 'BeforeAgent':
      return { event: 'prompt', status: 'running' }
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
