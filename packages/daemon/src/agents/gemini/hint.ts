import { z } from 'zod'
import type { Hint } from '../agent.ts'
import { asAdditionalContext } from '../session-start.ts'

const detail = z.string().optional().catch(undefined)
const Payload = z.object({
  session_id: z.string().min(1).max(200),
  hook_event_name: detail,
  transcript_path: detail,
  cwd: detail,
  source: detail,
  notification_type: detail,
})

export function hint(payload: unknown): Hint | undefined {
  const hook = Payload.safeParse(payload).data
  if (!hook) return undefined
  const session = { nativeId: hook.session_id, path: hook.transcript_path, cwd: hook.cwd }
  switch (hook.hook_event_name) {
    case 'SessionStart':
      return {
        ...session,
        event: 'start',
        status: 'idle',
        tell: hook.source === 'resume' ? undefined : asAdditionalContext,
      }
    case 'BeforeAgent':
      return { ...session, event: 'prompt', status: 'running' }
    case 'AfterAgent':
      return { ...session, event: 'response', status: 'idle' }
    case 'SessionEnd':
      return { ...session, event: 'end', status: 'stopped' }
    default:
      return hook.notification_type === 'ToolPermission'
        ? { ...session, event: 'activity', status: 'waiting', reason: 'permission' }
        : { ...session, event: 'activity' }
  }
}
