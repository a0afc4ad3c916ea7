import { isObject } from '@handshake/core/files'
import { z } from 'zod'
import type { Hint } from '../agent.ts'
import { newsOf } from '../hooks.ts'
import { lenient, optionalText } from '../lenient.ts'

const Payload = z.object({
  conversation_id: z.string().min(1).max(200),
  hook_event_name: optionalText,
  transcript_path: optionalText,
  workspace_roots: lenient(z.array(z.string())),
  status: optionalText,
})

export function claimsHook(payload: unknown): boolean {
  return isObject(payload) && 'cursor_version' in payload
}

export function hint(payload: unknown): Hint | undefined {
  const hook = Payload.safeParse(payload).data
  if (!hook) return undefined
  const news = newsOf(hook.hook_event_name, {
    sessionStart: {
      event: 'start',
      status: 'idle',
      isNew: true,
      tell: (text) => JSON.stringify({ additional_context: text }),
    },
    beforeSubmitPrompt: {
      event: 'prompt',
      status: 'running',
      tell: (text) => JSON.stringify({ continue: true, additional_context: text }),
    },
    // Only the transcript tells a limit from another error.
    stop: { event: 'response', status: hook.status === 'error' ? 'error' : 'idle' },
    sessionEnd: { event: 'end', status: 'stopped' },
  })
  return { nativeId: hook.conversation_id, path: hook.transcript_path, cwd: hook.workspace_roots?.[0], ...news }
}
