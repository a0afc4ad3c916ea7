import { realpathSync } from 'node:fs'
import { join } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import { readStateFile } from '@handshake/core/files'
import { versionIn } from '@handshake/core/program'
import { unlessUnreadable } from '@handshake/core/user-file'
import { z } from 'zod'
import type { Host } from '../agent.ts'
import { runCommand } from './command.ts'
import { withDatabase } from './database.ts'
import type { Flavour } from './flavour.ts'
import { databases } from './locate.ts'

/** A private server for one run, in place of the shared one, which outlives its commands and has another environment. */
export const STANDALONE = '--standalone'

const Package = z.object({
  name: z.string().regex(/^(opencode-(ai$|linux-|darwin-)|@opencode\/cli)/),
  version: z.string().regex(/^[1-9]/),
})

export function isV2(version = ''): boolean {
  return Number.parseInt(version, 10) >= 2
}

/** 1.x refuses a database that 2.x made. With any other, only the program can tell. */
export async function hasV2(flavour: Flavour, host: Host): Promise<boolean> {
  if (!flavour.mayBeV2) return false
  return (
    hasV2Database(flavour, host.env) ||
    isV2(packagedVersion(host) ?? versionIn(await runCommand(flavour, host, ['--version'])))
  )
}

/** From npm, the program is in the `bin` of a package that names its release, which saves starting it. */
function packagedVersion({ executable }: Host): string | undefined {
  const manifest = unlessUnreadable(() => readStateFile(join(realpathSync(executable), '../../package.json')))
  return Package.safeParse(manifest).data?.version
}

export function hasV2Database(flavour: Flavour, env: Environment): boolean {
  const [database] = databases(flavour, env)
  return Boolean(flavour.mayBeV2 && database && withDatabase(database, ({ hasV1 }) => !hasV1))
}
