import { z } from 'zod'
import { USAGE_LIMIT } from '../../../model/status.ts'
import type { Hint, News } from '../agent.ts'
import { asAdditionalContext, HookPayload, hintFrom } from '../command-hook.ts'
import { optionalText } from '../lenient.ts'

const Payload = HookPayload.extend({ tool_name: optionalText, status: optionalText, error: optionalText })

const Ephemeral = z.object({ transcript_path: z.null() })
const hintOf = hintFrom(Payload, newsIn)

export function hint(payload: unknown): Hint | undefined {
  const news = hintOf(payload)
  return news && Ephemeral.safeParse(payload).success ? { ...news, isOneOff: true } : news
}

function newsIn(hook: z.infer<typeof Payload>): News {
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
