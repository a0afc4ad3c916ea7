import { codeOf, messageOf } from '@handshake/core/errors'
import { versionOf } from '@handshake/core/program'
import type { Api } from '@handshake/daemon/api/operations/index'
import { conditionOf } from '@handshake/hooks/install/inspect'
import { type LedgerEntry, readLedger } from '@handshake/hooks/install/ledger'
import { hadAdditions, planAddition } from '@handshake/hooks/install/plan'
import { isEnabled } from '@handshake/hooks/service/service'
import type { Cli } from '../cli.ts'
import { NotAnswering } from '../daemon-state.ts'
import { syncWithProgress } from '../terminal/progress.ts'
import { beyondTheBound, RAISE_THE_BOUND } from '../terminal/storage.ts'
import { launcherFindings } from './check-launcher.ts'
import {
  broken,
  conditionFindings,
  type Finding,
  failureFinding,
  obstacleFindings,
  RUN_SETUP,
  recoveryFinding,
  type Saving,
  savingFindings,
  warning,
} from './findings.ts'
import { SERVICE, servicesFor, targetOf } from './login-service.ts'
import { remembered, type Variables } from './remembered.ts'
import { stallFindings } from './stall-finding.ts'
import { type LocalAgent, surveyAgents } from './survey.ts'
import { watchFindings } from './watches.ts'

type Storage = Api['storage-total']['output']

export interface Checkup {
  ok: boolean
  daemon: { running: boolean; answering: boolean; url: string | null; start: string; findings: Finding[] }
  /** Null if the daemon could not be asked. */
  storage: Storage | null
  agents: AgentCheckup[]
}

export interface AgentCheckup extends Partial<Saving>, Hooks {
  name: string
  label: string
  found: boolean
  ok: boolean
  /** Only asked of an agent that has stalled. */
  installedVersion: string | null
}

interface Hooks {
  hooks: 'installed' | 'not installed' | 'not approved' | 'broken'
  findings: Finding[]
}

const isSound = (findings: Finding[]): boolean => findings.every(({ severity }) => severity !== 'broken')

export async function checkUp(cli: Cli): Promise<Checkup> {
  const ledger = readLedger(cli.home)
  const variables = remembered(cli.home)
  const [daemon, service] = await Promise.all([checkDaemon(cli), checkService(cli, ledger)])

  const agents = await Promise.all(
    surveyAgents(cli.home, { ...variables, ...cli.env }).map(async (agent): Promise<AgentCheckup> => {
      const { name, label, found } = agent
      const saving = daemon.savings.find((each) => each.name === name)
      const { hooks, findings } = await checkHooks(agent, ledger)
      if (hooks !== 'not installed') findings.push(...variableFindings(agent, variables, cli))
      const version = (saving?.stall && agent.executable && (await versionOf([agent.executable], cli.env))) || null
      if (saving) findings.push(...stallFindings(saving, version), ...savingFindings(saving))
      const ok = daemon.url !== null && isSound(findings)
      return { ...saving, name, label, found, ok, installedVersion: version, hooks, findings }
    }),
  )
  const findings = [
    ...daemon.findings,
    ...service.findings,
    ...launcherFindings(cli.home, cli.env, ledger),
    ...watchFindings(cli.home),
  ]
  return {
    ok: isSound(findings) && agents.every(({ ok }) => ok),
    daemon: {
      running: daemon.running,
      answering: daemon.url !== null,
      url: daemon.url,
      start: service.start,
      findings,
    },
    storage: daemon.storage,
    agents,
  }
}

interface DaemonState {
  running: boolean
  url: string | null
  savings: Saving[]
  storage: Storage | null
  findings: Finding[]
}

async function checkDaemon(cli: Cli): Promise<DaemonState> {
  try {
    // Damage that the checkup itself runs into is recovered from before the next connection.
    return await askDaemon(cli).catch((error) =>
      codeOf(error) === 'DATABASE_DAMAGED' ? askDaemon(cli) : Promise.reject(error),
    )
  } catch (error) {
    return {
      running: error instanceof NotAnswering,
      url: null,
      savings: [],
      storage: null,
      findings: [failureFinding(error)],
    }
  }
}

async function askDaemon(cli: Cli): Promise<DaemonState> {
  const client = await cli.connect()
  // Saving now is the proof that saving works, but a first import, which any answer tells of, is not worth waiting for.
  await client.get('import', {})
  if (!client.importing()) await syncWithProgress(client)
  const [savings, recoveries, denials, storage] = await Promise.all([
    client.get('agents', {}),
    client.get('recoveries', {}),
    client.get('denials', {}),
    client.get('storage-total', {}),
  ])
  const unreadable = denials.map(({ message, remedy }) => broken(`${message} Its files are not being saved.`, remedy))
  const findings = [...unreadable, ...recoveries.map(recoveryFinding)]
  const { protectedExceeds, maxBytes } = storage.snapshots
  if (protectedExceeds) findings.push(warning(beyondTheBound(maxBytes), RAISE_THE_BOUND))
  return { running: true, url: client.url, savings, storage, findings }
}

async function checkService(
  { home, env }: Cli,
  ledger: LedgerEntry[],
): Promise<{ start: string; findings: Finding[] }> {
  const service = servicesFor(home, { ...remembered(home), ...env }).find(({ file }) =>
    ledger.some(({ owner, path }) => owner === SERVICE && path === file.path),
  )
  if (!service) return { start: 'on-demand', findings: [] }
  try {
    const findings = conditionFindings(service.file.path, conditionOf(planAddition(targetOf(service)), ledger))
    if (!(await isEnabled(service, env)))
      findings.push(warning(`The ${service.file.purpose} is not enabled.`, RUN_SETUP))
    return { start: service.name, findings }
  } catch (error) {
    return { start: service.name, findings: [failureFinding(error)] }
  }
}

async function checkHooks(agent: LocalAgent, ledger: LedgerEntry[]): Promise<Hooks> {
  const { name, label, found, targets } = agent
  if (!found) return { hooks: 'not installed', findings: [] }
  try {
    const edits = targets.map(planAddition)
    if (!ledger.some(({ owner }) => owner === name) && !edits.some(hadAdditions)) {
      // After a setup for other agents, this one may have been left out on purpose.
      const finding = ledger.length > 0 ? warning : broken
      return {
        hooks: 'not installed',
        findings: [finding('Not set up: it is only saved while the daemon runs.', RUN_SETUP)],
      }
    }
    const findings = edits.flatMap((edit) => [
      ...conditionFindings(edit.path, conditionOf(edit, ledger)),
      ...obstacleFindings(label, edit),
    ])
    if (!isSound(findings)) return { hooks: 'broken', findings }
    const approval = await checkApproval(agent)
    return { hooks: approval.hooks, findings: [...findings, ...approval.findings] }
  } catch (error) {
    return { hooks: 'broken', findings: [failureFinding(error)] }
  }
}

async function checkApproval({ label, approval, executable }: LocalAgent): Promise<Hooks> {
  if (!approval) return { hooks: 'installed', findings: [] }
  const unknown = (reason: string): Hooks => ({
    hooks: 'installed',
    findings: [warning(`Cannot tell whether the hooks are approved: ${reason}.`, approval.step)],
  })
  if (!executable) return unknown(`${label} is not on PATH`)
  try {
    if (await approval.isGranted(executable)) return { hooks: 'installed', findings: [] }
    const problem = 'The hooks await your approval. Meanwhile sessions are only saved while the daemon runs.'
    return { hooks: 'not approved', findings: [warning(problem, approval.step)] }
  } catch (error) {
    return unknown(messageOf(error))
  }
}

function variableFindings({ variables }: LocalAgent, known: Variables, { env }: Cli): Finding[] {
  return variables
    .filter((name) => env[name] && env[name] !== known[name])
    .map((name) => warning(`${name} has changed since setup, so the daemon may look in the wrong place.`, RUN_SETUP))
}
