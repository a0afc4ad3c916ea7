import type { Environment } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import type { Agent } from '../agents/agent.ts'
import type { App } from '../app.ts'
import type { Receipt } from '../handoff/carry.ts'
import type { Session } from '../model/session.ts'
import { fromBrief } from './from-brief.ts'
import { callerEnvironment, createHost, existingDirectory } from './host.ts'
import { nativeCopy } from './native-copy.ts'
import { theOriginal } from './original.ts'
import type { Mode, Move } from './plan.ts'

export interface RestoreOptions {
  dir?: string
  env?: Environment
  budget?: number
  brief?: boolean
  redact: boolean
  dryRun?: boolean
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
  dryRun: boolean
}

/** What an agent's own prompt and tools take of its window. */
const AGENT_OVERHEAD = 0.15

/** Makes a session resumable in an agent. Everything that can be refused is checked before anything is written. */
export async function restoreSession(
  app: App,
  session: Session,
  agent: Agent,
  options: RestoreOptions,
): Promise<Restored> {
  if (session.messageCount === 0) {
    throw new HandshakeError(
      'SESSION_EMPTY',
      `Session ${session.id} has no messages yet.`,
      'Choose another from `handshake list`.',
    )
  }
  const { dir, brief, redact, dryRun = false } = options
  const cwd = existingDirectory(dir ?? session.cwd)
  const warn = (message: string): void => app.log.warn({ agent: agent.name }, message)
  const host = createHost(agent, callerEnvironment(app.env, agent, options.env), cwd, warn)
  const budget = options.budget ?? Math.floor(agent.contextWindow * (0.5 - AGENT_OVERHEAD))
  const move: Move = { session, agent, host, budget, redact }

  const unchanged = options.budget === undefined && (dir === undefined || cwd === session.cwd)
  const plan = brief
    ? await fromBrief(app, move)
    : ((unchanged ? theOriginal(app, move) : undefined) ?? (await nativeCopy(app, move)))
  const launch = dryRun ? plan.launch : await plan.carryOut()
  const command = launch ? [agent.executable, ...launch.arguments] : []
  return {
    agent: agent.name,
    nativeId: launch?.nativeId ?? null,
    cwd,
    command,
    mode: plan.mode,
    receipt: plan.receipt,
    dryRun,
  }
}
