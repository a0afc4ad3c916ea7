import { setTimeout as delay } from 'node:timers/promises'
import { DAEMON_VARIABLES } from '@handshake/core/daemon-process'
import type { Environment } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import type { Home } from '@handshake/core/home'
import { applyAddition, applyRemovals } from '@handshake/hooks/install/apply'
import { readLedger } from '@handshake/hooks/install/ledger'
import { changes, type Edit, planAddition, planRemoval, type Target } from '@handshake/hooks/install/plan'
import { launcherCommand } from '@handshake/hooks/launcher/launcher'
import type { Service } from '@handshake/hooks/service/definition'
import { availableService, control, disable, enable, isEnabled, knownServices } from '@handshake/hooks/service/service'
import type { Cli } from '../cli.ts'
import { stopDaemon } from '../connect.ts'
import { daemonState } from '../daemon-state.ts'
import { variablesIn } from './remembered.ts'

export const SERVICE = 'service'
const START_WAIT_MS = 3000

export type ServicePlan =
  { kind: 'login'; service: Service; edit: Edit; enabled: boolean } | { kind: 'on-demand'; reason: string }

export function servicesFor(home: Home, env: Environment): Service[] {
  const variables = { HANDSHAKE_HOME: home.root, ...variablesIn(env, ['HANDSHAKE_ADDR']), ...DAEMON_VARIABLES }
  return knownServices(env, { argv: [...launcherCommand(home), 'daemon'], variables })
}

export function targetOf({ file }: Service): Target {
  return { owner: SERVICE, path: file.path, additions: [file] }
}

export async function planService({ home, env }: Cli): Promise<ServicePlan> {
  const service = await availableService(servicesFor(home, env), env)
  if (!service) return { kind: 'on-demand', reason: 'neither systemd nor launchd serves this user' }
  try {
    return { kind: 'login', service, edit: planAddition(targetOf(service)), enabled: await isEnabled(service, env) }
  } catch (error) {
    if (!(error instanceof HandshakeError)) throw error
    return { kind: 'on-demand', reason: error.message.replace(/\.$/, '') }
  }
}

export function needsEnabling(plan: ServicePlan): boolean {
  return plan.kind === 'login' && (changes(plan.edit) || !plan.enabled)
}

/** Has the service run the daemon. Gives the plan as it turned out: a service that fails is taken out again. */
export async function applyService({ home, env }: Cli, plan: ServicePlan): Promise<ServicePlan> {
  if (plan.kind === 'on-demand') return plan
  if (!needsEnabling(plan) && ['answering', 'busy'].includes((await daemonState(home)).state)) return plan
  const { service, edit, enabled } = plan
  applyAddition(home, edit)
  await stopDaemon(home)

  // launchd only reads a changed file when the job is loaded anew.
  const stays = needsEnabling(plan) && enabled ? await disable(service, env) : undefined
  // The file is kept, so the service is back at the next login or setup.
  if (stays !== undefined) return { kind: 'on-demand', reason: `${stays}; run \`handshake setup\` again` }
  const refusal = needsEnabling(plan) ? await enable(service, env) : undefined
  const reason = refusal ?? (await control(service, service.start, env))
  if (reason === undefined) {
    await daemonAppears(home)
    return plan
  }
  // Best effort: the manager has just failed, and `reason` already says how.
  await control(service, service.disable, env)
  const entry = readLedger(home).find(({ path }) => path === edit.path)
  applyRemovals(home, [planRemoval(edit, entry)])
  return { kind: 'on-demand', reason }
}

/** Gives the service's daemon a head start on the one that the next request would spawn. */
async function daemonAppears(home: Home): Promise<void> {
  const deadline = performance.now() + START_WAIT_MS
  while (performance.now() < deadline && (await daemonState(home)).state !== 'answering') await delay(50)
}
