import type { Context } from '../context/context.ts'
import type { Checkpoint } from '../model/checkpoint.ts'
import type { SavedMessage, Session } from '../model/session.ts'
import { urgencyOf } from '../model/urgency.ts'
import { isoTime } from '../sessions/view.ts'
import type { GitState, Handoff, TopicState } from './handoff.ts'
import { nextAction } from './next-action.ts'
import { progressOf } from './progress.ts'
import { whatWasSaid } from './said.ts'

export interface Evidence {
  session: Session
  messages: readonly SavedMessage[]
  /** Oldest first. */
  checkpoints?: readonly Checkpoint[]
  git?: GitState | null
  context?: Context
  otherAgent?: string
  topics?: TopicState[]
}

/** The handoff: what the conversation and the tree show, overlaid with what was written in checkpoints. */
export function digest({
  session,
  messages,
  checkpoints = [],
  git = null,
  context,
  otherAgent,
  topics = [],
}: Evidence): Handoff {
  const { id, title, agent, model, cwd, status, statusReason } = session
  const progress = progressOf(messages, cwd)
  return {
    ...{ sessionId: id, title, agent, model, cwd, status, statusReason },
    startedAt: isoTime(session.startedAt),
    updatedAt: isoTime(session.updatedAt),
    urgency: urgencyOf(session, Date.now()),
    nextAction: nextAction(session, otherAgent),
    ...whatWasSaid(messages, checkpoints),
    ...progress,
    pending: [...new Set([...topics.flatMap(({ pending }) => pending), ...progress.pending])],
    blockers: topics.flatMap(({ blockers }) => blockers),
    topics,
    git,
    context: context ?? null,
  }
}
