// The agent list is heavy, so the commands load everything that leads here lazily.
import { existsSync } from 'node:fs'
import type { Environment } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import type { Home } from '@handshake/core/home'
import { listTools } from '@handshake/daemon/api/mcp/tool-listing'
import { agents, requireAgent } from '@handshake/daemon/system/agents/index'
import { findProgram } from '@handshake/daemon/system/agents/program'
import { hookArgv } from '@handshake/hooks/install/hook-command'
import type { Installation } from '@handshake/hooks/install/installation'
import { type Target, targetsOf } from '@handshake/hooks/install/plan'
import { serverArgv } from '@handshake/hooks/install/server-entry'
import { planSkill } from '@handshake/hooks/install/skill-file'

/** An agent as this machine has it. */
export interface LocalAgent extends Omit<Installation, 'additions' | 'skills'> {
  name: string
  label: string
  variables: string[]
  /** The path of its program. */
  executable: string | undefined
  found: boolean
  targets: Target[]
  /** What an earlier setup added, and this one takes out. */
  retired: Target[]
}

export function surveyAgents(home: Home, env: Environment): LocalAgent[] {
  const tools = listTools()
  const installations = agents.map((agent) => ({
    agent,
    ...agent.installer({
      env,
      hook: hookArgv(home, agent.name),
      server: serverArgv(home, agent.name),
      tools,
    }),
  }))
  const everyonesSkills = installations.flatMap(({ skills }) => skills ?? [])

  return installations.map(({ agent, additions, skills, notes = [], ...installation }) => {
    const { name, label, variables } = agent
    const executable = findProgram(agent, env)
    const skill = skills && planSkill(skills, everyonesSkills)
    return {
      ...installation,
      name,
      label,
      variables,
      executable,
      found: executable !== undefined || existsSync(installation.folder),
      notes: [...notes, ...(skill?.notes ?? [])],
      targets: targetsOf(name, skill?.file ? [...additions, skill.file] : additions),
      retired: targetsOf(name, skill?.retired ?? []),
    }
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
