import { z } from 'zod'
import { USAGE_LIMIT } from '../../../model/status.ts'
import type { Hint } from '../agent.ts'
import { ACTIVITY, AWAITS_PERMISSION, asAdditionalContext, HookPayload, hintFrom } from '../hooks.ts'
import { optionalText } from '../lenient.ts'

const Payload = HookPayload.extend({ tool_name: optionalText, status: optionalText, error: optionalText })

const Ephemeral = z.object({ transcript_path: z.null() })
const hintOf = hintFrom(Payload, ({ source, tool_name = 'a tool', status, error = '' }) => ({
  SessionStart: { event: 'start', tell: asAdditionalContext, isNew: source !== 'resume' && source !== 'fork' },
  UserPromptSubmit: { event: 'prompt', status: 'running' },
  PermissionRequest: { ...AWAITS_PERMISSION, reason: `permission to use ${tool_name}` },
  PostToolUse: { event: 'activity', status: 'running' },
  Stop: { event: 'response', status: 'idle' },
  Interrupt: { event: 'response', status: 'idle' },
  // The only hook that a usage limit fires. Other failed requests are retried, so the transcript must tell.
  PostModelRequest:
    status === 'failed' && /usage.limit/i.test(error)
      ? { event: 'response', status: 'error', reason: USAGE_LIMIT }
      : ACTIVITY,
  SessionEnd: { event: 'end', status: 'stopped' },
}))

export function hint(payload: unknown): Hint | undefined {
  const news = hintOf(payload)
  return news && Ephemeral.safeParse(payload).success ? { ...news, isOneOff: true } : news
}
