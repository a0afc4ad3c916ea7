import { delimiter } from 'node:path'
import { DAEMON_VARIABLES } from '@handshake/core/daemon-process'
import type { Environment } from '@handshake/core/environment'
import { readStateFile } from '@handshake/core/files'
import type { Home } from '@handshake/core/home'

/** PATH and the agents' variables as `setup` saw them, if it has run. */
export function rememberedEnvironment(home: Home): Environment | undefined {
  const saved = readStateFile(home.environment)
  return (
    saved &&
    Object.fromEntries(Object.entries(saved).filter((entry): entry is [string, string] => typeof entry[1] === 'string'))
  )
}

/** A login service starts with almost no environment, so what `setup` remembered lies underneath the daemon's own. */
export function daemonEnvironment(home: Home, own: Environment): Environment {
  const remembered = rememberedEnvironment(home) ?? {}
  const path = [own.PATH, remembered.PATH].flatMap((value) => value?.split(delimiter) ?? [])
  // What tunes the daemon's own process is not for the programs that it runs.
  const inherited = Object.fromEntries(Object.entries(own).filter(([name]) => !(name in DAEMON_VARIABLES)))
  return { ...remembered, ...inherited, PATH: [...new Set(path)].join(delimiter) }
}
