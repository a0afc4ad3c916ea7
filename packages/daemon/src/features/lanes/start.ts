import type { Environment } from '@handshake/core/environment'
import type { LaneStart } from '../../history/lanes/beginning.ts'
import { findAgent } from '../../system/agents/index.ts'
import type { Launch } from '../launch/resolve.ts'

/** An option's name, or a mode that it chooses. Any other value may be a key. */
const HARMLESS = /^(--?[a-z-]+(=[a-z-]{1,20})?|[a-z-]{1,20})$/i

export interface Caller {
  /** Their PATH and the variables that locate the agents' files. */
  env: Environment
  /** They give the agent something to do. */
  prompted: boolean
}

/** What is kept of a launch until its agent has begun. Only an agent with a screen can be held up. */
export function startOf(launch: Launch, daemons: Environment, { env, prompted }: Caller): LaneStart | undefined {
  const agent = launch.agent ?? findAgent(launch.tool)
  const args = launch.program.slice(1)
  if (agent?.runner.kindOf(args) !== 'screen') return undefined
  const all: Environment = { ...daemons, ...env, ...launch.env }
  const names = ['HOME', ...agent.variables, ...Object.keys(env)]
  return {
    env: Object.fromEntries(names.flatMap((name) => (all[name] === undefined ? [] : [[name, all[name]]]))),
    options: agent.runner.lastingOptions(args).filter((word) => HARMLESS.test(word)),
    prompted,
  }
}
