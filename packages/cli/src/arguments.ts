import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expandPath } from '@handshake/core/environment'
import { InvalidArgumentError } from 'commander'
import type { Cli } from './cli.ts'

const SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 }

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

/** The ISO time that "2d" (ago) or a date stands for. */
export function pastTime(text: string): string {
  const [, amount, unit = ''] = /^(\d{1,5}(?:\.\d+)?)\s*([a-z])$/i.exec(text.trim()) ?? []
  const seconds = SECONDS[unit.toLowerCase()]
  if (seconds) return new Date(Date.now() - Number(amount) * seconds * 1000).toISOString()
  // A bare date means its start here, not in UTC.
  const time = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text.length === 10 ? `${text}T00:00` : text) : Number.NaN
  if (!Number.isNaN(time)) return new Date(time).toISOString()
  throw new InvalidArgumentError('Give a span such as 30m, 12h, 2d or 1w, or a date such as 2026-01-31.')
}

/** For an option that may be given several times. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}

/** Names with commas between them. The option may be repeated. */
export function agentList(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(/[\s,]+/).filter(Boolean)]
}
