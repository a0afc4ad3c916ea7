import type { PendingHints } from '../../handoff/pending-hints.ts'
import { startHint } from '../../handoff/start-hint.ts'
import type { TopicNeeds } from '../../handoff/topics/read-edits.ts'
import type { Config } from '../../model/config/config.ts'
import type { Agent, Hint } from '../../system/agents/agent.ts'

export interface HookAnswerNeeds extends TopicNeeds {
  config(): Config
  notes: PendingHints
}

/** What a hook is to print for the model: of earlier work in a new conversation, of drift in a resumed one, of a rewind in an open one. */
export function answerToHook(needs: HookAnswerNeeds, agent: Agent, hint: Hint): string | undefined {
  const { nativeId, cwd, isNew, tell } = hint
  const session = { agent: agent.name, nativeId }
  if (isNew && cwd) needs.notes.greet(session, startHint(needs, cwd))
  const note = tell && needs.notes.take(session)
  return note && tell(note)
}
