import { z } from 'zod'
import type { Hint } from '../agent.ts'
import { ACTIVITY, AWAITS_PERMISSION, asAdditionalContext, HookPayload, hintFrom } from '../hooks.ts'
import { optionalText } from '../lenient.ts'
import { LIMIT_NOTICE } from './read-limits.ts'

const Payload = HookPayload.extend({ tool_name: optionalText, status: optionalText, error: optionalText })

const Ephemeral = z.object({ transcript_path: z.null() })
const hintOf = hintFrom(Payload, ({ source, tool_name = 'a tool', status, error = '' }) => ({
  SessionStart: { event: 'start', tell: asAdditionalContext, isNew: source !== 'resume' && source !== 'fork' },
  UserPromptSubmit: {
    event: 'prompt',
    status: 'running',
    tell: (text) => asAdditionalContext(text, 'UserPromptSubmit'),
  },
  PermissionRequest: { ...AWAITS_PERMISSION, reason: `permission to use ${tool_name}` },
  PostToolUse: { event: 'activity', status: 'running' },
  Stop: { event: 'response', status: 'idle' },
  Interrupt: { event: 'response', status: 'idle' },
  // The only hook that a usage limit fires. It has no code, so the reason is left to the transcript.
  PostModelRequest: status === 'failed' && LIMIT_NOTICE.test(error) ? { event: 'response', status: 'error' } : ACTIVITY,
  SessionEnd: { event: 'end', status: 'stopped' },
}))

export function hint(payload: unknown): Hint | undefined {
  const news = hintOf(payload)
  return news && Ephemeral.safeParse(payload).success ? { ...news, isOneOff: true } : news
}
