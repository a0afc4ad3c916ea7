import type { Environment } from '@handshake/core/environment'
import { versionOf } from '@handshake/core/program'
import type { Agent } from '../../system/agents/agent.ts'
import type { Launch } from './resolve.ts'

/** An agent's arguments, changed so that no shared server does the work: ending the process then ends the agent. */
export async function standaloneArguments(agent: Agent, args: readonly string[], env: Environment): Promise<string[]> {
  const option = await missingOption(agent, [agent.executable], args, env)
  const end = args.includes('--') ? args.indexOf('--') : args.length
  return args.toSpliced(end, 0, ...option)
}

/** Keeps an agent off its shared server, which would not have the lane's environment. */
export async function standingAlone(launch: Launch, env: Environment): Promise<Launch> {
  const { agent, program, command } = launch
  const option = agent ? await missingOption(agent, program, program.slice(1), { ...env, ...launch.env }) : []
  return { ...launch, command: command.toSpliced(program.length, 0, ...option) }
}

async function missingOption(
  { runner }: Agent,
  program: readonly string[],
  args: readonly string[],
  env: Environment,
): Promise<string[]> {
  const option = await runner.standaloneOption?.(args, () => versionOf(program, env))
  return option && !args.includes(option) ? [option] : []
}
