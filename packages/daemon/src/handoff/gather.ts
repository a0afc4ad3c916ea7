import type { Environment } from '@handshake/core/environment'
import { directoryIn } from '../history/imported-projects/locate.ts'
import { type Ancestry, ancestryOf, type Conversation, conversationOf } from '../history/sessions/lineage.ts'
import type { Checkpoint } from '../model/checkpoint.ts'
import type { Config } from '../model/config/config.ts'
import type { Session } from '../model/session.ts'
import { worktreeRoot } from '../system/git/project.ts'
import { knownSecrets } from '../system/redact/known-secrets.ts'
import { redact } from '../system/redact/redact.ts'
import { checkpointsOf, snapshotOf } from '../system/store/checkpoints.ts'
import type { Database } from '../system/store/database.ts'
import { lastTransitions } from '../system/store/transitions.ts'
import { installedAgents, surroundingsOf } from './attention/standing.ts'
import { branchWorkIn } from './branch-work.ts'
import { buildHandoff, type Evidence } from './build-handoff.ts'
import { contextOf } from './context/load.ts'
import { gitStateNow, gitStateOf, unanswered } from './git-state.ts'
import type { GitState, Handoff } from './handoff.ts'
import { type Viewpoint, writtenFor } from './notes/of-session.ts'
import { branchOf } from './session-branch.ts'
import { saveTopicEdits, type TopicNeeds } from './topics/read-edits.ts'

const RECENT = 5

export interface GatherNeeds {
  db: Database
  env: Environment
  config(): Config
}

export interface Gathered {
  conversation: Conversation
  /** Not redacted. */
  handoff: Handoff
}

export interface GatherOptions extends Viewpoint {
  /** The tree to describe, in place of the last snapshot. */
  git?: Promise<GitState | null>
  /** Up to `at`, if it has been read already. */
  conversation?: Conversation
}

export function conversationUpTo(
  db: Database,
  { session, lineage }: Pick<Ancestry, 'session' | 'lineage'>,
  at: Checkpoint | undefined,
): Conversation {
  return conversationOf(db, session, at ? at.head : session.head, lineage)
}

/** Reads everything that a handoff is made from, and writes nothing. */
export async function readEvidence(
  needs: GatherNeeds,
  { session, lineage, origins }: Ancestry,
  options: GatherOptions = {},
): Promise<Evidence & Conversation> {
  const { db, env } = needs
  const { at } = options
  const kept = origins.get(session.id)
  const cwd = directoryIn(kept, session.cwd)
  // Only where the session's own tree is described, and begun first, so that git works while the conversation is read.
  const branchWork = cwd && !options.git ? branchWorkIn(cwd, env).catch(unanswered) : undefined
  const conversation = options.conversation ?? conversationUpTo(db, { session, lineage }, at)
  const checkpoints = checkpointsAlong(db, conversation).filter(({ createdAt }) => !at || createdAt <= at.createdAt)
  const snapshot = lastSnapshot(db, checkpoints)
  const git = await (options.git ?? snapshot ?? (cwd ? gitStateNow(cwd, env) : null))
  const { project } = session
  return {
    ...conversation,
    session,
    checkpoints,
    git,
    sessionBranch: branchOf(session, snapshot),
    surroundings: surroundingsOf(needs, session, installedAgents(env)),
    branchWork: await branchWork,
    transitions: lastTransitions(db, session.id, RECENT),
    worktree: kept?.origin.root ?? (cwd ? worktreeRoot(cwd) : undefined),
    written: writtenFor(db, { session, lineage, legs: conversation.legs }, checkpoints, options),
    context: project
      ? (contextOf(db, project, needs.config().context.default_role) ?? contextOf(db, project))
      : undefined,
  }
}

export async function gather(needs: GatherNeeds, session: Session, options?: GatherOptions): Promise<Gathered> {
  const evidence = await readEvidence(needs, ancestryOf(needs.db, session), options)
  return { conversation: evidence, handoff: buildHandoff(evidence) }
}

export type HandoffNeeds = GatherNeeds & TopicNeeds

/** The handoff as it is now, with what people have edited by hand. */
export function currentHandoff(needs: HandoffNeeds, session: Session, options?: GatherOptions): Promise<Gathered> {
  saveTopicEdits(needs, session)
  return gather(needs, session, options)
}

/** The handoff as it may leave Handshake. */
export function redactedHandoff({ handoff, conversation }: Gathered): Handoff {
  return redact(handoff, knownSecrets(conversation)).value
}

/** Oldest first. What was noted in an earlier session after the conversation had left it does not count. */
export function checkpointsAlong(db: Database, { legs }: Conversation): Checkpoint[] {
  return legs.flatMap(({ session, head }) =>
    checkpointsOf(db, session.id)
      .filter((checkpoint) => head === session.head || (checkpoint.head ?? 0) <= (head ?? 0))
      .reverse(),
  )
}

function lastSnapshot(db: Database, checkpoints: readonly Checkpoint[]): GitState | undefined {
  const last = checkpoints.findLast(({ snapshot, kind }) => snapshot && kind !== 'undo')
  const snapshot = snapshotOf(db, last)
  return last && snapshot && gitStateOf(snapshot, last.createdAt)
}
