import { execFile } from 'node:child_process'
import type { Environment } from '@handshake/core/environment'
import type { Launch } from './resolve.ts'

const VERSION_TIMEOUT = 20_000

/** Keeps an agent off its shared server, which would not have the lane's environment. */
export async function standingAlone(launch: Launch, env: Environment): Promise<Launch> {
  const { agent, program, command } = launch
  const option = await agent?.standaloneOption?.(() => printedVersion(program, { ...env, ...launch.env }))
  return option && !program.includes(option)
    ? { ...launch, command: command.toSpliced(program.length, 0, option) }
    : launch
}

/** Empty for a program that does not run, whose failure the lane will show. */
function printedVersion([file = '', ...args]: readonly string[], env: Environment): Promise<string> {
  return new Promise((resolve) => {
    const options = { env, timeout: VERSION_TIMEOUT }
    execFile(file, [...args, '--version'], options, (_failure, stdout) => resolve(stdout)).stdin?.end()
  })
}
