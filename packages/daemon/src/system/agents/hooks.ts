// What the agents' hooks have in common. Several also share the form of the payload and of the answer.
import { z } from 'zod'
import type { Agent, News } from './agent.ts'
import { optionalText } from './lenient.ts'

export const ACTIVITY: News = { event: 'activity' }
export const AWAITS_PERMISSION: News = { event: 'activity', status: 'waiting', reason: 'permission' }

export const HookPayload = z.object({
  session_id: z.string().min(1).max(200),
  hook_event_name: optionalText,
  transcript_path: optionalText,
  cwd: optionalText,
  source: optionalText,
})

export function hintFrom<Payload extends z.infer<typeof HookPayload>>(
  schema: z.ZodType<Payload>,
  events: (hook: Payload) => Record<string, News>,
): Agent['hint'] {
  return (payload) => {
    const hook = schema.safeParse(payload).data
    if (!hook) return undefined
    const news = newsOf(hook.hook_event_name, events(hook))
    return { nativeId: hook.session_id, path: hook.transcript_path, cwd: hook.cwd, ...news }
  }
}

/** An event that is not in an agent's table only shows that the session is active. */
export function newsOf(name: string | undefined, events: Record<string, News>): News {
  return (name && Object.hasOwn(events, name) && events[name]) || ACTIVITY
}

/** What a command hook prints to add to the model's context. */
export function asAdditionalContext(additionalContext: string, hookEventName = 'SessionStart'): string {
  return JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext } })
}

/** Claude Code's events, where they mean the same in the agents that took them over. */
export function claudeEvents(source: string | undefined): Record<string, News> {
  const isNew = !['resume', 'fork', 'branch'].includes(source ?? '')
  return {
    SessionStart:
      source === 'compact' ? ACTIVITY : { event: 'start', status: 'idle', tell: asAdditionalContext, isNew },
    UserPromptSubmit: {
      event: 'prompt',
      status: 'running',
      tell: (text) => asAdditionalContext(text, 'UserPromptSubmit'),
    },
    Stop: { event: 'response', status: 'idle' },
    SessionEnd: { event: 'end', status: 'stopped' },
    PermissionRequest: AWAITS_PERMISSION,
  }
}
