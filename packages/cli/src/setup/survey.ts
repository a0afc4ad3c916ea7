// The agent list is heavy, so the commands load everything that leads here lazily.
import { existsSync } from 'node:fs'
import { selfCommand } from '@handshake/core/build'
import { type Environment, findExecutable } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import type { Home } from '@handshake/core/home'
import { agents, requireAgent } from '@handshake/daemon/agents/index'
import { hookArgv } from '@handshake/hooks/install/hook-command'
import type { Installation } from '@handshake/hooks/install/installation'
import { type Target, targetsOf } from '@handshake/hooks/install/plan'

/** An agent as this machine has it. */
export interface LocalAgent extends Omit<Installation, 'additions'> {
  name: string
  label: string
  variables: string[]
  /** The path of its program. */
  executable: string | undefined
  found: boolean
  targets: Target[]
}

export function surveyAgents(home: Home, env: Environment): LocalAgent[] {
  return agents.map(({ name, label, variables, executable: program, installer }) => {
    const { additions, ...installation } = installer({ env, hook: hookArgv(selfCommand(), name, home.root) })
    const executable = findExecutable(program, env)
    const found = executable !== undefined || existsSync(installation.folder)
    return { ...installation, name, label, variables, executable, found, targets: targetsOf(name, additions) }
  })
}

/** The agents that the user named, or else all that were found. */
export function chooseAgents(local: LocalAgent[], names: string[] | undefined): LocalAgent[] {
  if (!names) return local.filter(({ found }) => found)
  const wanted = names.map((name) => requireAgent(name).name)
  const chosen = local.filter(({ name }) => wanted.includes(name))
  const absent = chosen.find(({ found }) => !found)
  if (!absent) return chosen
  throw new HandshakeError(
    'AGENT_NOT_FOUND',
    `${absent.label} is not on PATH, and ${absent.folder} does not exist.`,
    'Install it, or leave it out.',
  )
}
