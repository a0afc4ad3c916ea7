import { type ProjectNamer, projectNamer } from '@handshake/core/project-names'
import { createContext } from 'preact'
import { useContext, useRef } from 'preact/hooks'
import { asFailure, get, type Input, type Output } from './api.ts'
import { useResource } from './resource.ts'

const NO_OVERVIEW: Output<'overview'> = { threads: 0, archived: 0, projects: [], agents: [], stalls: [] }

export const Overview = createContext(NO_OVERVIEW)

/** With its counts under a filter. The last answer stays while the next is fetched, because every view names agents by it. */
export function useOverview({ project, agent, archived }: Input<'overview'>): Output<'overview'> {
  const filter = { project, agent, archived: archived || undefined }
  // An address can name an agent or a project that there is not, which is for the list to say.
  const load = (signal: AbortSignal): Promise<Output<'overview'>> =>
    get('overview', filter, signal).catch((error: unknown) => {
      if (asFailure(error).status === undefined || !(project || agent)) throw error
      return get('overview', {}, signal)
    })
  const { value } = useResource(JSON.stringify(filter), load, (_, signal) => load(signal))
  const last = useRef(NO_OVERVIEW)
  last.current = value ?? last.current
  return last.current
}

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
