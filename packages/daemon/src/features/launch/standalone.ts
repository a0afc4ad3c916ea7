import { type Environment, findExecutable } from '@handshake/core/environment'
import { versionOf } from '@handshake/core/program'
import type { Agent } from '../../system/agents/agent.ts'
import { installedVersion } from '../../system/agents/program.ts'
import type { Version } from '../../system/agents/runner.ts'
import type { Launch } from './resolve.ts'

/** An agent's arguments, changed so that no shared server does the work: ending the process then ends the agent. */
export async function standaloneArguments(
  agent: Agent,
  args: readonly string[],
  env: Environment,
  version: Version = () =>
    installedVersion(agent, findExecutable(agent.executable, env), () => versionOf([agent.executable], env)),
): Promise<string[]> {
  const end = args.includes('--') ? args.indexOf('--') : args.length
  return args.toSpliced(end, 0, ...(await missingOption(agent, args, version)))
}

/** The variables that do the same, for an agent that has no such option. */
export function standaloneVariables({ runner }: Agent, args: readonly string[]): Record<string, string> | undefined {
  return runner.kindOf(args) === 'other' ? undefined : runner.standaloneVariables
}

/** A command that sets some variables for itself. */
export function withVariables(variables: Record<string, string> | undefined, command: string[]): string[] {
  const settings = Object.entries(variables ?? {}).map(([name, value]) => `${name}=${value}`)
  return settings.length > 0 ? ['env', ...settings, ...command] : command
}

/** Keeps an agent off its shared server, which would not have the lane's environment. */
export async function standingAlone(launch: Launch, env: Environment): Promise<Launch> {
  const { agent, program, command } = launch
  if (!agent) return launch
  const option = await missingOption(agent, program.slice(1), () => versionOf(program, { ...env, ...launch.env }))
  return {
    ...launch,
    env: { ...standaloneVariables(agent, program.slice(1)), ...launch.env },
    command: command.toSpliced(program.length, 0, ...option),
  }
}

async function missingOption({ runner }: Agent, args: readonly string[], version: Version): Promise<string[]> {
  const option = await runner.standaloneOption?.(args, version)
  return option && !args.includes(option) ? [option] : []
}
