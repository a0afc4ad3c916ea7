import type { Agent, Hint } from '../agents/agent.ts'
import type { App } from '../app.ts'
import { startHint } from '../handoff/start-hint.ts'

/** What a hook is to print for the model: of earlier work in a new conversation, and of drift in a resumed one. */
export function answerToHook(app: App, agent: Agent, hint: Hint): string | undefined {
  const { nativeId, cwd, event, isNew, tell } = hint
  const session = { agent: agent.name, nativeId }
  if (isNew && cwd) app.notes.leave(session, startHint(app, cwd))
  // A note lapses if the conversation moves on without it.
  const note = tell || event === 'response' ? app.notes.take(session) : undefined
  return note && tell?.(note)
}
