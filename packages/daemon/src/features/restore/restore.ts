import type { Environment } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import type { Home } from '@handshake/core/home'
import type { Receipt } from '../../handoff/carry/carry.ts'
import { latestWithFiles } from '../../history/checkpoints/latest.ts'
import type { Drift } from '../../history/drift/compare.ts'
import type { Checkpoint } from '../../model/checkpoint.ts'
import type { Session } from '../../model/session.ts'
import { requireAgent } from '../../system/agents/index.ts'
import { keptOrigin } from '../../system/store/origins.ts'
import { type DestinationNeeds, destinationOf, type Place } from './destination.ts'
import { fromBrief } from './from-brief.ts'
import { callerEnvironment, createHost } from './host.ts'
import { nativeCopy } from './native-copy.ts'
import { offeringBrief } from './offer-brief.ts'
import { theOriginal } from './original.ts'
import type { FollowUp, Mode, Move, Plan } from './plan.ts'

export interface RestoreNeeds extends DestinationNeeds {
  home: Home
}

/** Plain data, like the result, so that both can pass between threads. */
export interface RestoreRequest extends Place {
  session: Session
  agent: string
  /** Carry the conversation only up to here. */
  at?: Checkpoint
  env?: Environment
  budget?: number
  brief?: boolean
  redact: boolean
  dryRun?: boolean
  /** The caller starts the agent at once, and so sees for itself whether the agent knows the session. */
  launches?: boolean
}

export interface Restored {
  agent: string
  /** Null where the agent will only choose it at launch, and in a dry run that would make a new session. */
  nativeId: string | null
  cwd: string
  /** Empty in a dry run that would make a new session. */
  command: string[]
  mode: Mode
  receipt: Receipt
  /** How the tree differs from the checkpoint's. Null without a snapshot, and in a new worktree. */
  drift: Drift | null
  warnings: string[]
  dryRun: boolean
}

/** What an agent's own prompt and tools take of its window. */
const AGENT_OVERHEAD = 0.15

/** Makes a session resumable in an agent. Everything that can be refused is checked before anything is written. */
export async function restoreSession(
  needs: RestoreNeeds,
  options: RestoreRequest,
): Promise<{ restored: Restored; followUp?: FollowUp }> {
  const { session, at, brief, redact, dryRun = false } = options
  const agent = requireAgent(options.agent)
  if (session.messageCount === 0) {
    throw new HandshakeError(
      'SESSION_EMPTY',
      `Session ${session.id} has no messages yet.`,
      'Choose another from `handshake list`.',
    )
  }
  const destination = await destinationOf(needs, session, at ?? latestWithFiles(needs.db, session), options)
  const { cwd, tree, warnings } = destination
  const warn = (message: string): void => needs.log.warn({ agent: agent.name }, message)
  const env = callerEnvironment(needs.env, agent, options.env)
  const host = { ...createHost(agent, env, cwd, warn), confirms: !options.launches }
  const budget = options.budget ?? Math.floor(agent.contextWindow * (0.5 - AGENT_OVERHEAD))
  const move: Move = { session, at, agent, host, destination, budget, redact }

  const stays = !keptOrigin(needs.db, session.id) && (options.dir === undefined || cwd === session.cwd)
  const unchanged = !at && !options.worktree && !options.budget && stays
  const plan = brief
    ? await fromBrief(needs, move)
    : ((unchanged ? await theOriginal(needs, move) : undefined) ?? (await newSession(needs, move)))
  const { drift } = await tree
  const launch = dryRun ? plan.launch : await destination.within(() => offeringBrief(plan, move, options))
  const command = launch ? [agent.executable, ...launch.arguments] : []
  const { mode, receipt } = plan
  const nativeId = launch?.nativeId ?? null
  return {
    restored: { agent: agent.name, nativeId, cwd, command, mode, receipt, drift, warnings, dryRun },
    followUp: launch?.followUp,
  }
}

async function newSession(needs: RestoreNeeds, move: Move): Promise<Plan> {
  const obstacle = await move.agent.writer.obstacle?.(move.host)
  if (!obstacle) return nativeCopy(needs, move)
  move.destination.warnings.push(`${obstacle} The session starts from its brief instead.`)
  return fromBrief(needs, move)
}
