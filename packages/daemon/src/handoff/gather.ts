import { findExecutable } from '@handshake/core/environment'
import { agents } from '../agents/index.ts'
import type { App } from '../app.ts'
import { contextOf } from '../context/load.ts'
import type { Checkpoint } from '../model/checkpoint.ts'
import type { Session } from '../model/session.ts'
import { redact } from '../redact/redact.ts'
import { type Conversation, conversationOf } from '../sessions/lineage.ts'
import { checkpointsOf } from '../store/checkpoints.ts'
import type { Database } from '../store/database.ts'
import { readSnapshot } from '../store/snapshots.ts'
import { digest } from './digest.ts'
import { gitStateNow, gitStateOf } from './git-state.ts'
import type { GitState, Handoff } from './handoff.ts'
import { knownSecrets } from './known-secrets.ts'
import { topicsAt } from './topics.ts'

export interface Gathered {
  conversation: Conversation
  /** Not redacted. */
  handoff: Handoff
}

export interface GatherOptions {
  /** The moment to describe. By default, the present. */
  at?: Checkpoint
  /** The tree to describe, in place of the last snapshot. */
  git?: Promise<GitState | null>
}

/** Reads everything that a handoff is made from. */
export async function gather(app: App, session: Session, options: GatherOptions = {}): Promise<Gathered> {
  const { db, env } = app
  const { at } = options
  const conversation = conversationOf(db, session, at ? at.head : session.head)
  const checkpoints = checkpointsAlong(db, conversation).filter(({ createdAt }) => !at || createdAt <= at.createdAt)
  const git = await (options.git ??
    lastSnapshot(db, checkpoints) ??
    (session.cwd ? gitStateNow(session.cwd, env) : null))
  const otherAgent = agents.find(
    ({ name, executable }) => name !== session.agent && findExecutable(executable, env),
  )?.name
  const topics = topicsAt(app, checkpoints)
  const { project } = session
  const context = project
    ? (contextOf(db, project, app.config().context.default_role) ?? contextOf(db, project))
    : undefined
  return {
    conversation,
    handoff: digest({ session, messages: conversation.messages, checkpoints, git, context, otherAgent, topics }),
  }
}

/** The handoff as it may leave Handshake. */
export function redactedHandoff({ handoff, conversation }: Gathered): {
  value: Handoff
  found: Record<string, number>
} {
  return redact(handoff, knownSecrets(conversation))
}

/** Oldest first. What was noted in an earlier session after the conversation had left it does not count. */
function checkpointsAlong(db: Database, { legs }: Conversation): Checkpoint[] {
  return legs.flatMap(({ session, head }) =>
    checkpointsOf(db, session.id)
      .filter((checkpoint) => head === session.head || (checkpoint.head ?? 0) <= (head ?? 0))
      .reverse(),
  )
}

function lastSnapshot(db: Database, checkpoints: readonly Checkpoint[]): GitState | undefined {
  const last = checkpoints.findLast(({ snapshot, kind }) => snapshot && kind !== 'undo')
  const snapshot = last?.snapshot ? readSnapshot(db, last.snapshot) : undefined
  return last && snapshot && gitStateOf(snapshot, last.createdAt)
}
