import type { Environment } from '@handshake/core/environment'
import type { Host } from '../agent.ts'
import { withDatabase } from './database.ts'
import type { Flavour } from './flavour.ts'
import { databases } from './locate.ts'

/** A private server for one run, in place of the shared one, which outlives its commands and has another environment. */
export const STANDALONE = '--standalone'

export function isV2(version = ''): boolean {
  return Number.parseInt(version, 10) >= 2
}

/** 1.x refuses a database that 2.x made. With any other, only the program can tell. */
export async function hasV2(flavour: Flavour, host: Host): Promise<boolean> {
  if (!flavour.mayBeV2) return false
  return hasV2Database(flavour, host.env) || isV2(await host.version())
}

export function hasV2Database(flavour: Flavour, env: Environment): boolean {
  const [database] = databases(flavour, env)
  return Boolean(flavour.mayBeV2 && database && withDatabase(database, ({ hasV1 }) => !hasV1))
}
