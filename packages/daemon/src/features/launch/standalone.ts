import type { Environment } from '@handshake/core/environment'
import { versionOf } from '@handshake/core/program'
import type { Launch } from './resolve.ts'

/** Keeps an agent off its shared server, which would not have the lane's environment. */
export async function standingAlone(launch: Launch, env: Environment): Promise<Launch> {
  const { agent, program, command } = launch
  const option = await agent?.standaloneOption?.(() => versionOf(program, { ...env, ...launch.env }))
  return option && !program.includes(option)
    ? { ...launch, command: command.toSpliced(program.length, 0, option) }
    : launch
}
