import type { Leg } from '../history/sessions/lineage.ts'
import type { Checkpoint } from '../model/checkpoint.ts'
import type { Context } from '../model/context.ts'
import type { SavedMessage, Session } from '../model/session.ts'
import { isoTime } from '../model/time.ts'
import type { SavedTransition } from '../system/store/transitions.ts'
import { type Surroundings, standingOf } from './attention/standing.ts'
import { type BranchWork, NO_BRANCH_WORK } from './branch-work.ts'
import { cutOffOf } from './cut-off.ts'
import type { GitState, Handoff } from './handoff.ts'
import { latestRequest } from './latest-request.ts'
import type { Written } from './notes/of-session.ts'
import { withQuoted } from './notes/quoted.ts'
import { NO_NOTES } from './notes/select.ts'
import { cutPlan } from './outline.ts'
import { PLAN_LENGTH, planOf, progressOf } from './progress.ts'
import { whatWasSaid } from './said.ts'
import { branchOf } from './session-branch.ts'
import { requestsSincePlan, turnsOf, withPlanNamed } from './turns.ts'

export interface Evidence {
  session: Session
  messages: readonly SavedMessage[]
  legs?: readonly Leg[]
  /** Oldest first. */
  checkpoints?: readonly Checkpoint[]
  git?: GitState | null
  sessionBranch?: string | null
  context?: Context
  surroundings?: Surroundings
  branchWork?: BranchWork
  transitions?: readonly SavedTransition[]
  worktree?: string
  written?: Written
}

/** The handoff: what the conversation and the tree show, overlaid with what was written in checkpoints. */
export function buildHandoff({
  session,
  messages,
  legs = [],
  checkpoints = [],
  git = null,
  sessionBranch = branchOf(session),
  context,
  surroundings = {},
  branchWork = NO_BRANCH_WORK,
  transitions = [],
  worktree,
  written = { ...NO_NOTES, journal: [], topics: [], decisions: [] },
}: Evidence): Handoff {
  const { id, title, agent, model, cwd, status, statusReason } = session
  const [spoken, plan] = [turnsOf(messages), planOf(messages)]
  const progress = progressOf(messages, cwd)
  const turns = withPlanNamed(spoken, plan)
  const { quoted, ...said } = whatWasSaid(messages, turns, checkpoints)
  const { topics } = written
  return {
    sessionId: id,
    title,
    agent,
    model,
    cwd,
    status,
    statusReason,
    latest: latestRequest(messages, turns, cwd),
    cutOff: cutOffOf(legs, messages, turns),
    startedAt: isoTime(session.startedAt),
    updatedAt: isoTime(session.updatedAt),
    ...standingOf(session, surroundings),
    ...branchWork,
    branch: git ? git.branch : session.branch,
    sessionBranch,
    worktree: worktree ?? cwd,
    transitions: transitions.map((each) => ({ ...each, time: isoTime(each.time) })),
    ...said,
    ...written,
    notes: withQuoted(written.notes, quoted, session),
    decisions: [...new Set([...written.decisions, ...quoted.map(({ text }) => text)])],
    ...progress,
    plan: plan ? cutPlan(plan, PLAN_LENGTH) : null,
    planAge: requestsSincePlan(spoken, plan),
    pending: [...new Set([...topics.flatMap(({ pending }) => pending), ...progress.pending])],
    blockers: topics.flatMap(({ blockers }) => blockers),
    git,
    context: context ?? null,
  }
}
