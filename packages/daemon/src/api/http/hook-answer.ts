import type { PendingHints } from '../../handoff/pending-hints.ts'
import { startHint } from '../../handoff/start-hint.ts'
import type { TopicNeeds } from '../../handoff/topics/read-edits.ts'
import type { Config } from '../../model/config/config.ts'
import type { Agent, Hint } from '../../system/agents/agent.ts'

export interface HookAnswerNeeds extends TopicNeeds {
  config(): Config
  notes: PendingHints
}

/** What a hook is to print for the model: of earlier work in a new conversation, and of drift in a resumed one. */
export function answerToHook(needs: HookAnswerNeeds, agent: Agent, hint: Hint): string | undefined {
  const { nativeId, cwd, event, isNew, tell } = hint
  const session = { agent: agent.name, nativeId }
  if (isNew && cwd) needs.notes.leave(session, startHint(needs, cwd))
  // A note lapses if the conversation moves on without it.
  const note = tell || event === 'response' ? needs.notes.take(session) : undefined
  return note && tell?.(note)
}
