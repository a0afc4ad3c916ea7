import type { Environment } from '@handshake/core/environment'

/** The variables that say where programs and their files are. Keys and tokens stay in this process. */
export function locations(env: Environment): Record<string, string> {
  const entries = Object.entries(env).filter(([name]) => /^PATH$|_(HOME|DIR|DB|CONFIG)$/.test(name))
  return Object.fromEntries(entries.map(([name, value = '']) => [name, value]))
}
