import { setTimeout as delay } from 'node:timers/promises'
import { type Environment, findExecutable } from '@handshake/core/environment'
import { runProgram } from '@handshake/core/program'
import type { Launch, Service } from './definition.ts'
import { launchd } from './launchd.ts'
import { systemd } from './systemd.ts'

/** launchd gives a job 20 s to end, and has been seen to hold on to its label for 5 s more. */
const UNLOAD_WAIT = 30_000
const SETTLE_WAIT = 10_000
const LOOK_EVERY = 250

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

/** Disables the service, and waits until the manager has let go of it. Gives the reason if it has not. */
export async function disable(service: Service, env: Environment): Promise<string | undefined> {
  const reason = await control(service, service.disable, env)
  if (!service.stillUnloading) return reason
  // Also after a failure, which is how launchd says that the job is already on its way out.
  for (const deadline = performance.now() + UNLOAD_WAIT; performance.now() < deadline; await delay(LOOK_EVERY)) {
    if (!(await isEnabled(service, env))) return undefined
  }
  return reason ?? `${service.name} is still unloading the service`
}

export async function enable(service: Service, env: Environment): Promise<string | undefined> {
  for (const deadline = performance.now() + SETTLE_WAIT; ; await delay(LOOK_EVERY)) {
    const reason = await control(service, service.enable, env)
    if (reason === undefined || !service.stillUnloading?.test(reason) || performance.now() > deadline) return reason
  }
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
