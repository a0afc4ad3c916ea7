import type { Environment } from '@handshake/core/environment'
import type { Agent } from '../../system/agents/agent.ts'
import { agents } from '../../system/agents/index.ts'

/** An agent's files, in the place that one environment gives them. */
export interface AgentStore {
  agent: Agent
  env: Environment
}

export interface KnownStores {
  all: readonly AgentStore[]
  /** Those whose folders exist. */
  present(): readonly AgentStore[]
}

/**
 * Whichever shell or hook comes first starts the daemon, perhaps with another profile of an agent. That profile is saved
 * too, but never in place of the one that `setup` saw.
 */
export function agentStores(env: Environment, remembered: Environment | undefined): AgentStore[] {
  return agents.flatMap((agent) => {
    const differs = remembered && agent.variables.some((name) => remembered[name] !== env[name])
    if (!differs) return { agent, env }
    const atSetup = Object.fromEntries(agent.variables.map((name) => [name, remembered[name]]))
    return [
      { agent, env },
      { agent, env: { ...env, ...atSetup } },
    ]
  })
}
