import { z } from 'zod'
import type { Hint } from '../agent.ts'
import { ACTIVITY, AWAITS_PERMISSION, newsOf } from '../hooks.ts'
import { optionalText } from '../lenient.ts'

const Payload = z.object({
  sessionId: z.string().min(1).max(200),
  agentId: optionalText,
  transcriptPath: optionalText,
  cwd: optionalText,
  source: optionalText,
  notification_type: optionalText,
})

const tell = (additionalContext: string): string => JSON.stringify({ additionalContext })

export function hint(payload: unknown, event?: string): Hint | undefined {
  const hook = Payload.safeParse(payload).data
  // A subagent's turns run the hooks too, under an id that is no session's.
  if (!hook || hook.agentId === hook.sessionId) return undefined
  const news = newsOf(event, {
    sessionStart: { event: 'start', status: 'idle', tell, isNew: hook.source !== 'resume' },
    userPromptSubmitted: { event: 'prompt', status: 'running', tell },
    agentStop: { event: 'response', status: 'idle' },
    sessionEnd: { event: 'end', status: 'stopped' },
    notification: hook.notification_type === 'permission_prompt' ? AWAITS_PERMISSION : ACTIVITY,
  })
  return { nativeId: hook.sessionId, path: hook.transcriptPath, cwd: hook.cwd, ...news }
}
