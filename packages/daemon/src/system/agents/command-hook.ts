// The form of command hook that several agents share.
import { z } from 'zod'
import type { Agent, News } from './agent.ts'
import { optionalText } from './lenient.ts'

export const HookPayload = z.object({
  session_id: z.string().min(1).max(200),
  hook_event_name: optionalText,
  transcript_path: optionalText,
  cwd: optionalText,
  source: optionalText,
})

export function hintFrom<Payload extends z.infer<typeof HookPayload>>(
  schema: z.ZodType<Payload>,
  newsIn: (hook: Payload) => News,
): Agent['hint'] {
  return (payload) => {
    const hook = schema.safeParse(payload).data
    return hook && { nativeId: hook.session_id, path: hook.transcript_path, cwd: hook.cwd, ...newsIn(hook) }
  }
}

/** What a command hook prints to add to the model's context. */
export function asAdditionalContext(additionalContext: string, hookEventName = 'SessionStart'): string {
  return JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext } })
}
