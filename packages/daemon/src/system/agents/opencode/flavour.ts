import { join } from 'node:path'
import { type Environment, folderFrom } from '@handshake/core/environment'

/** What differs between OpenCode and a fork of its 1.x. */
export interface Flavour {
  /** Also its command, its folders, its database, its hosted provider and, in capitals, the start of its variables. */
  name: string
  label: string
  /** The release whose format a restore writes. */
  version: string
  /** Whether the program may be OpenCode 2.x. A fork's version number says nothing about that. */
  mayBeV2: boolean
  defaultAgent: string
  /** Its settings files, weakest first. */
  configFiles: string[]
  /** Its folders in a project and in the home, weakest first. */
  dotFolders: string[]
  /** Its options and commands beyond those of OpenCode. */
  grammar?: { flags: string; once: string; other: string }
  /** Set for every command that Handshake runs itself. */
  commandVariables?: Record<string, string>
  /** What keeps a run off its shared server. */
  standaloneVariables?: Record<string, string>
}

export const OPENCODE: Flavour = {
  name: 'opencode',
  label: 'OpenCode',
  version: '1.19.5',
  mayBeV2: true,
  defaultAgent: 'build',
  configFiles: ['opencode.json', 'opencode.jsonc'],
  dotFolders: ['.opencode'],
}

export function variable({ name }: Flavour, suffix: string): string {
  return `${name.toUpperCase()}_${suffix}`
}

export function configFolder({ name }: Flavour, env: Environment): string {
  return join(folderFrom(env, 'XDG_CONFIG_HOME', '.config'), name)
}

export function dataFolder({ name }: Flavour, env: Environment): string {
  return join(folderFrom(env, 'XDG_DATA_HOME', '.local', 'share'), name)
}
