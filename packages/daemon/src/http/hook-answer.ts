import type { Agent } from '../agents/agent.ts'
import type { App } from '../app.ts'
import { startHint } from '../handoff/start-hint.ts'

/** What a hook is to print for the model: of earlier work in a new conversation, and of drift in a resumed one. */
export function answerToHook(app: App, agent: Agent, payload: unknown): string | undefined {
  const hint = agent.hint(payload)
  if (!hint) return undefined
  const text = hint.isNew ? hint.cwd && startHint(app, hint.cwd) : app.resumeNotes.take(agent.name, hint)
  return text ? hint.tell?.(text) : undefined
}
