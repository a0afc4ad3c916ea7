import { type ProjectNamer, projectNamer } from '@handshake/core/project-names'
import { createContext } from 'preact'
import { useContext } from 'preact/hooks'
import type { Output } from './api.ts'

export const NO_OVERVIEW: Output<'overview'> = { threads: 0, archived: 0, projects: [], agents: [], stalls: [] }

export const Overview = createContext(NO_OVERVIEW)

/** Every row asks, so the names are worked out once for each answer. */
const namers = new WeakMap<object, ProjectNamer>()

export function useProjectNamer(): ProjectNamer {
  const { projects } = useContext(Overview)
  const namer = namers.get(projects) ?? projectNamer(projects.map(({ project }) => project))
  namers.set(projects, namer)
  return namer
}

export function useAgent(name: string): Output<'overview'>['agents'][number] | undefined {
  return useContext(Overview).agents.find((agent) => agent.name === name)
}

export function useAgentLabel(name: string): string {
  return useAgent(name)?.label ?? name
}
