// A login service starts with almost no environment, so setup keeps the variables that lead to the agents.
import type { Environment } from '@handshake/core/environment'
import { readStateFile, writeAtomically } from '@handshake/core/files'
import { createHome, type Home } from '@handshake/core/home'
import type { LocalAgent } from './survey.ts'

export type Variables = Record<string, string>

export function remembered(home: Home): Variables {
  const saved = readStateFile(home.environment) ?? {}
  return variablesIn(saved, Object.keys(saved))
}

/** The variables of agents that this run leaves out stay as they were. */
export function toRemember(home: Home, env: Environment, chosen: readonly LocalAgent[]): Variables {
  const names = ['PATH', ...chosen.flatMap(({ variables }) => variables)]
  const earlier = remembered(home)
  const others = Object.keys(earlier).filter((name) => !names.includes(name))
  return { ...variablesIn(env, names), ...variablesIn(earlier, others) }
}

export function remember(home: Home, variables: Variables): void {
  createHome(home)
  writeAtomically(home.environment, `${JSON.stringify(variables, null, 2)}\n`)
}

/** The named variables that are set. */
export function variablesIn(values: Readonly<Record<string, unknown>>, names: readonly string[]): Variables {
  return Object.fromEntries(
    names.flatMap((name) => {
      const value = values[name]
      return typeof value === 'string' && value !== '' ? [[name, value]] : []
    }),
  )
}
