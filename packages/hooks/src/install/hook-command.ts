import { shellCommand } from '@handshake/core/shell'

/** The home is an argument, because an agent's hooks may run with the variables of some other terminal. */
export function hookArgv(handshake: readonly string[], agent: string, home: string): string[] {
  return [...handshake, 'hook', agent, '--home', home]
}

/** The ending keeps an agent quiet after Node or Handshake itself has been removed. */
export function hookCommand(argv: readonly string[]): string {
  return `${shellCommand(argv)} 2>/dev/null || true`
}

const WORD = String.raw`(?:[^\s'";&|]|'[^']*'|\\')+`
const HOOK_COMMAND = new RegExp(
  String.raw`^${WORD} ${WORD}(?<=/handshake\.js'?) hook [\w-]+ --home ${WORD}(?: 2>/dev/null \|\| true)?$`,
)

/**
 * Whether some Handshake wrote this command, wherever it and Node were then. A marker key would not do, since agents
 * drop the keys that they do not know.
 */
export function isHookCommand(command: unknown): boolean {
  return typeof command === 'string' && HOOK_COMMAND.test(command)
}
