import { join } from 'node:path'

/** Which Handshake this is. `builtAt` tells two builds of one version apart. */
export interface Build {
  version: string
  builtAt: number
}

// scripts/build.mjs defines these in every bundle.
declare const HANDSHAKE_VERSION: string | undefined
declare const HANDSHAKE_BUILT_AT: number

export const build: Build =
  typeof HANDSHAKE_VERSION === 'undefined'
    ? { version: '0.0.0', builtAt: 0 }
    : { version: HANDSHAKE_VERSION, builtAt: HANDSHAKE_BUILT_AT }

export function isNewer(one: Build, other: Build): boolean {
  if (one.version === other.version) return one.builtAt > other.builtAt
  return one.version.localeCompare(other.version, 'en', { numeric: true }) > 0
}

/** A file of the installed package. Only meaningful inside a bundle, all of which sit in `dist/`. */
export function packageFile(...path: string[]): string {
  return join(__dirname, '..', ...path)
}

/** The command that runs this Handshake now. What is kept for later names the launcher, which outlives this Node. */
export function selfCommand(): [node: string, script: string] {
  return [process.execPath, packageFile('bin', 'handshake.js')]
}
