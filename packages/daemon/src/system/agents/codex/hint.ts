import { z } from 'zod'
import { USAGE_LIMIT } from '../../../model/status.ts'
import { asAdditionalContext } from '../additional-context.ts'
import type { Hint } from '../agent.ts'
import { optionalText } from '../lenient.ts'

const Payload = z.object({
  session_id: z.string().min(1),
  hook_event_name: optionalText,
  transcript_path: optionalText,
  cwd: optionalText,
  source: optionalText,
  tool_name: optionalText,
  status: optionalText,
  error: optionalText,
})

const Ephemeral = z.object({ transcript_path: z.null() })

export function hint(payload: unknown): Hint | undefined {
  const hook = Payload.safeParse(payload).data
  if (!hook) return undefined
  const news = { nativeId: hook.session_id, path: hook.transcript_path, cwd: hook.cwd, ...newsIn(hook) }
  return Ephemeral.safeParse(payload).success ? { ...news, isOneOff: true } : news
}

function newsIn(hook: z.infer<typeof Payload>): Omit<Hint, 'nativeId'> {
  switch (hook.hook_event_name) {
    case 'SessionStart':
      return { event: 'start', tell: asAdditionalContext, isNew: hook.source !== 'resume' && hook.source !== 'fork' }
    case 'UserPromptSubmit':
      return { event: 'prompt', status: 'running' }
    case 'PermissionRequest':
      return { event: 'activity', status: 'waiting', reason: `permission to use ${hook.tool_name ?? 'a tool'}` }
    case 'PostToolUse':
      return { event: 'activity', status: 'running' }
    case 'Stop':
    case 'Interrupt':
      return { event: 'response', status: 'idle' }
    case 'PostModelRequest':
      // The only hook that a usage limit fires. Other failed requests are retried, so the transcript must tell.
      return hook.status === 'failed' && /usage.limit/i.test(hook.error ?? '')
        ? { event: 'response', status: 'error', reason: USAGE_LIMIT }
        : { event: 'activity' }
    case 'SessionEnd':
      return { event: 'end', status: 'stopped' }
    default:
      return { event: 'activity' }
  }
}
