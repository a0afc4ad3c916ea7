import { type Environment, findExecutable } from '@handshake/core/environment'
import { runProgram } from '@handshake/core/program'
import type { Launch, Service } from './definition.ts'
import { launchd } from './launchd.ts'
import { systemd } from './systemd.ts'

export function knownServices(env: Environment, launch: Launch): Service[] {
  return [systemd(env, launch), launchd(env, launch)]
}

/** The manager that answers here. Containers, WSL and many SSH logins have none. */
export async function availableService(services: Service[], env: Environment): Promise<Service | undefined> {
  for (const service of services) {
    if ((await control(service, [service.probe], env)) === undefined) return service
  }
  return undefined
}

export async function isEnabled(service: Service, env: Environment): Promise<boolean> {
  return (await control(service, [service.isEnabled], env)) === undefined
}

/** Runs commands until one fails, and then gives the reason. */
export async function control(service: Service, commands: string[][], env: Environment): Promise<string | undefined> {
  const program = findExecutable(service.program, env)
  if (!program) return `${service.program} is not on PATH`
  for (const args of commands) {
    const { error, stderr } = await runProgram([program, ...args], { env, timeout: 20_000 })
    const [output] = stderr.trim().split('\n')
    if (error) return `"${service.program} ${args.join(' ')}" failed${output ? `: ${output}` : ''}`
  }
  return undefined
}
