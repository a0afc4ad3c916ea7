import type { Environment } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import type { Ancestry } from '../../history/sessions/lineage.ts'
import type { Session } from '../../model/session.ts'
import type { TargetModel } from '../../model/target-model.ts'
import type { Agent, Host } from '../../system/agents/agent.ts'
import { requireAgent } from '../../system/agents/index.ts'
import { refuseIfForgotten } from '../../system/store/forgotten.ts'
import type { Recorded } from '../../system/store/recorded-guidance.ts'
import { type Budget, budgetOf } from './budget.ts'
import { type Destination, type DestinationNeeds, destinationOf, type Place } from './destination.ts'
import { callerEnvironment, createHost } from './host.ts'

/** Plain data or promises of it, so that it can pass to a job's thread. */
export interface RestoreRequest extends Place {
  session: Session
  agent: string
  env?: Environment
  budget?: number
  brief?: boolean
  redact: boolean
  /** False leaves out instruction files, skills and mentioned files. */
  instructions?: boolean
  /** The caller starts the agent at once, and so sees for itself whether the agent knows the session. */
  launches?: boolean
  continue?: boolean
  headless?: boolean
  options?: string[]
  standalone?: boolean
  /** What the session's raw records say of guidance, if another thread is searching them. */
  recorded?: Promise<Recorded[] | undefined>
}

/** A request, and where it takes the session. */
export interface Move {
  request: RestoreRequest
  agent: Agent
  host: Host
  destination: Destination
  model: TargetModel
  budget: Budget
}

export async function moveOf(needs: DestinationNeeds, ancestry: Ancestry, request: RestoreRequest): Promise<Move> {
  const agent = requireAgent(request.agent)
  const { id, messageCount } = ancestry.session
  refuseIfForgotten(needs.db, id)
  if (messageCount === 0) {
    throw new HandshakeError(
      'SESSION_EMPTY',
      `Session ${id} has no messages yet.`,
      'Choose another from `handshake list`.',
    )
  }
  const destination = await destinationOf(needs, ancestry, request)
  const warn = (message: string): void => needs.log.warn({ agent: agent.name }, message)
  const env = callerEnvironment(needs.env, agent, request.env)
  const host = { ...createHost(agent, env, destination.cwd, warn), confirms: !request.launches }
  const place = { ...host, cwd: destination.madeFrom ?? host.cwd }
  const model = agent.models.configured(place, request.options ?? [])
  const budget = await budgetOf(agent, model, place, {
    ceiling: needs.config().restore.max_tokens,
    asked: request.budget,
  })
  return { request, agent, host, destination, model, budget }
}
