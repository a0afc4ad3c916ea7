import type { Agent, Host } from '../agent.ts'
import { runCommand } from './command.ts'
import { withDatabase } from './database.ts'
import { databases } from './locate.ts'

/** A private server for one run, in place of the shared one, which outlives its commands and has another environment. */
export const STANDALONE = '--standalone'

/** 1.x prints "1.19.5", and 2.x "opencode v2.2.5". */
function isV2(printedVersion: string): boolean {
  return Number(/(\d+)\.\d+\.\d+/.exec(printedVersion)?.[1]) >= 2
}

/** 1.x refuses a database that 2.x made. With any other, only the program can tell. */
export async function hasV2(host: Host): Promise<boolean> {
  const [database] = databases(host.env)
  if (database && withDatabase(database, ({ hasV1 }) => !hasV1)) return true
  return isV2(await runCommand(host, ['--version']))
}

export const standaloneOption: Agent['standaloneOption'] = async (printedVersion) =>
  isV2(await printedVersion()) ? STANDALONE : undefined
