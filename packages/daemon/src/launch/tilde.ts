import { type Environment, userHome } from '@handshake/core/environment'

/** No shell sees these values, so a leading `~` is expanded here. Unlike `expandPath`, it leaves all else alone. */
export function expandTilde(text: string, env: Environment): string {
  return text.replace(/^~(?=\/|$)/, () => userHome(env))
}

export function expandValues(variables: Record<string, string>, env: Environment): Record<string, string> {
  return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, expandTilde(value, env)]))
}
