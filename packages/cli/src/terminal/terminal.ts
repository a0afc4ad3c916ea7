import { inspect } from 'node:util'
import type { Environment } from '@handshake/core/environment'
import { safeJson } from './clean.ts'
import { stdout } from './stdout.ts'

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'blue' | 'magenta' | 'cyan'
export type Paint = (style: Style, text: string) => string

/** Where commands print. Callers `clean` outside text before they paint or print it. */
export interface Terminal {
  /** A person can be asked, and an agent can be launched. */
  interactive: boolean
  /** Unlimited when output is piped. */
  columns: number
  paint: Paint
  /** A line on stdout. */
  print(text?: string): void
  json(value: unknown): void
  /** A line on stderr, for what is not the command's result. */
  note(text: string): void
}

export function createTerminal(env: Environment): Terminal {
  const forced = env.FORCE_COLOR !== undefined && env.FORCE_COLOR !== '0'
  const hasColour = (): boolean => !env.NO_COLOR && (forced || (process.stdout.isTTY && env.TERM !== 'dumb'))
  return {
    get interactive() {
      return Boolean(stdout().isTTY && process.stdin.isTTY)
    },
    get columns() {
      return (process.stdout.isTTY && process.stdout.columns) || Number(env.COLUMNS) || Number.POSITIVE_INFINITY
    },
    paint(style, text) {
      const [on, off] = inspect.colors[style] ?? []
      return text && hasColour() ? `\x1b[${on}m${text}\x1b[${off}m` : text
    },
    print: (text = '') => void stdout().write(`${text}\n`),
    json: (value) => void stdout().write(`${safeJson(value, 2)}\n`),
    note: (text) => void process.stderr.write(`${text}\n`),
  }
}
