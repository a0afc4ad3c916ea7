import { createContext } from 'preact'
import { useContext } from 'preact/hooks'
import type { Output } from './api.ts'

export const NO_OVERVIEW: Output<'overview'> = { threads: 0, archived: 0, projects: [], agents: [], stalls: [] }

export const Overview = createContext(NO_OVERVIEW)

export function useAgent(name: string): Output<'overview'>['agents'][number] | undefined {
  return useContext(Overview).agents.find((agent) => agent.name === name)
}

export function useAgentLabel(name: string): string {
  return useAgent(name)?.label ?? name
}
