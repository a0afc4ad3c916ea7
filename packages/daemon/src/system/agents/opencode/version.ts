import type { Environment } from '@handshake/core/environment'
import { versionIn } from '@handshake/core/program'
import type { Host } from '../agent.ts'
import { runCommand } from './command.ts'
import { withDatabase } from './database.ts'
import { databases } from './locate.ts'

/** A private server for one run, in place of the shared one, which outlives its commands and has another environment. */
export const STANDALONE = '--standalone'

export function isV2(version = ''): boolean {
  return Number.parseInt(version, 10) >= 2
}

/** 1.x refuses a database that 2.x made. With any other, only the program can tell. */
export async function hasV2(host: Host): Promise<boolean> {
  return hasV2Database(host.env) || isV2(versionIn(await runCommand(host, ['--version'])))
}

export function hasV2Database(env: Environment): boolean {
  const [database] = databases(env)
  return Boolean(database && withDatabase(database, ({ hasV1 }) => !hasV1))
}
