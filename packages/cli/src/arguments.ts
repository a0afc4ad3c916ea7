import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expandPath } from '@handshake/core/environment'
import { InvalidArgumentError } from 'commander'
import type { Cli } from './cli.ts'

export { pastTime } from './past-time.ts'

export const SESSION_HELP = 'an id or its prefix, a native id, or words of the title'
export const OPTIONAL_SESSION_HELP = `${SESSION_HELP} (default: this project's latest)`
export const LANE_HELP = "a lane's name, or any of its sessions"

export const PROJECT_HELP = "only that project's: its folder's name, or a path in it"

/** `--project` as the API takes it: a path made absolute, or else a name. */
export function projectArgument(text: string, { env }: Pick<Cli, 'env'>): string {
  return /^[.~]|\//.test(text) || existsSync(join(text, '.git')) ? expandPath(text, env) : text
}

export function wholeNumber(text: string): number {
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text)
  throw new InvalidArgumentError('Give a whole number above 0.')
}

/** For an option that may be given several times. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}

/** Names with commas between them. The option may be repeated. */
export function agentList(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(/[\s,]+/).filter(Boolean)]
}
