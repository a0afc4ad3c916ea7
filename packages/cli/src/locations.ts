import type { Environment } from '@handshake/core/environment'

const PLACES = /^PATH$|_(HOME|DIR|DB|CONFIG)$/
const MODELS = /_(MODEL|MAX_[A-Z]+_TOKENS|COMPACT_WINDOW|1M_CONTEXT)$/

/** The variables that say where programs and their files are, and which model they use. Keys stay in this process. */
export function locations(env: Environment): Record<string, string> {
  const entries = Object.entries(env).filter(([name]) => PLACES.test(name) || MODELS.test(name))
  return Object.fromEntries(entries.map(([name, value = '']) => [name, value]))
}
