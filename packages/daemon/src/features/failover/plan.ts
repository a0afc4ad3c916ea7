import { basename, resolve } from 'node:path'
import { type Environment, findExecutable } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import type { Home } from '@handshake/core/home'
import { readLedger } from '@handshake/hooks/install/ledger'
import { allowanceOf } from '../../history/usage/allowance.ts'
import type { Config } from '../../model/config/config.ts'
import type { Agent } from '../../system/agents/agent.ts'
import { agents, findAgent, requireAgent } from '../../system/agents/index.ts'
import { findProgram, isOtherProgram, programName } from '../../system/agents/program.ts'
import type { RunKind } from '../../system/agents/runner.ts'
import type { Database } from '../../system/store/database.ts'
import { countsBy } from '../../system/store/session-queries.ts'
import { standaloneArguments, standaloneVariables, withVariables } from '../launch/standalone.ts'
import { callerEnvironment } from '../restore/host.ts'

export interface RunNeeds {
  db: Database
  env: Environment
  home: Home
  config(): Config
}

export interface RunRequest {
  /** An agent's name, or the path of its program. */
  agent?: string
  next?: string[]
  yes: boolean
  args: string[]
  cwd: string
  env: Environment
}

export interface RunAgent {
  name: string
  label: string
  /** Its arguments whenever it takes the work over. */
  options: string[]
}

export interface RunPlan {
  command: string[]
  kind: RunKind
  /** Whether the user is asked before the work moves. */
  asks: boolean
  notifies: boolean
  /** In order of preference. The first is the one that `command` starts. */
  agents: [RunAgent, ...RunAgent[]]
  warnings: string[]
}

/** Works out what `handshake run` starts, and where it may go from there. It changes nothing. */
export async function planRun(needs: RunNeeds, request: RunRequest): Promise<RunPlan> {
  const { cwd, next, yes } = request
  const { mode } = needs.config().failover
  const envOf = (agent: Agent): Environment => callerEnvironment(needs.env, agent, request.env)
  const isInstalled = (agent: Agent): boolean => Boolean(findProgram(agent, envOf(agent)))
  const configured = configuredArguments(needs)
  const order = preferredOrder(needs).filter(isInstalled)

  const first = request.agent ? agentCalled(request.agent, request) : firstWithAllowance(needs, order)
  const program = request.agent?.includes('/') ? request.agent : undefined
  const later = next?.map(requireAgent) ?? (mode === 'wait' ? [] : order)
  const others = [...new Set(later)].filter((agent) => agent !== first)
  for (const agent of program ? others : [first, ...others]) if (!isInstalled(agent)) throw notInstalled(agent)

  const args = request.agent || request.args.length > 0 ? request.args : (configured.get(first) ?? [])
  const kind = first.runner.kindOf(args)
  const asks = mode === 'ask' && !yes
  const typed = first.runner.lastingOptions(args)
  const described = (agent: Agent, options = configured.get(agent) ?? []): RunAgent => ({
    name: agent.name,
    label: agent.label,
    options,
  })
  const stalls = (agent: Agent): string[] =>
    agent.runner.stalls?.({ cwd, env: envOf(agent), headless: kind === 'headless', options: configured.get(agent) }) ??
    []
  return {
    command: withVariables(standaloneVariables(first, args), [
      program ?? programName(first, envOf(first)),
      ...(await standaloneArguments(first, args, envOf(first))),
    ]),
    kind,
    asks,
    notifies: needs.config().notifications.enabled,
    agents: [described(first, typed), ...others.map((agent) => described(agent))],
    warnings: [...missingHooks(needs, first), ...(asks ? [] : others.flatMap(stalls))],
  }
}

/** By one of its names, or by its program's. */
function agentCalled(word: string, { cwd, env }: RunRequest): Agent {
  const path = word.includes('/') ? resolve(cwd, word) : findExecutable(word, env)
  return agents.find((agent) => path && isOtherProgram(agent, path)) ?? requireAgent(basename(word))
}

function preferredOrder(needs: RunNeeds): Agent[] {
  const { order } = needs.config().failover
  if (order) return order.map((name) => configuredAgent(needs, name, 'order'))
  const uses = new Map(countsBy(needs.db, 'agent').map(({ value, count }) => [value, count]))
  return agents.toSorted((a, b) => (uses.get(b.name) ?? 0) - (uses.get(a.name) ?? 0))
}

function configuredArguments(needs: RunNeeds): Map<Agent, string[]> {
  const entries = Object.entries(needs.config().failover.arguments)
  return new Map(entries.map(([name, args]) => [configuredAgent(needs, name, 'arguments'), args]))
}

function configuredAgent({ home }: RunNeeds, name: string, key: string): Agent {
  const agent = findAgent(name)
  if (agent) return agent
  throw new HandshakeError(
    'CONFIG_INVALID',
    `${home.config} is not valid: failover.${key} names "${name}", which is no agent.`,
    `Use one of: ${agents.map((each) => each.name).join(', ')}.`,
  )
}

function firstWithAllowance({ db }: RunNeeds, order: readonly Agent[]): Agent {
  const agent = order.find(({ name }) => !allowanceOf(db, name).limited) ?? order[0]
  if (agent) return agent
  throw new HandshakeError('AGENT_NOT_FOUND', 'No agent is on PATH.', 'Install one, or correct `failover.order`.')
}

function notInstalled({ executable, label }: Agent): HandshakeError {
  return new HandshakeError(
    'AGENT_NOT_FOUND',
    `${executable} is not on PATH.`,
    `Install ${label}, or name another agent.`,
  )
}

/** Hooks are what ties a session to the process that runs it. */
function missingHooks({ home }: RunNeeds, { name, label }: Agent): string[] {
  if (readLedger(home).some(({ owner }) => owner === name)) return []
  return [`There are no hooks in ${label}, so a limit there may be missed. Run \`handshake setup\`.`]
}
