import type { Home } from '@handshake/core/home'
import { shellCommand } from '@handshake/core/shell'
import { launcherCommand, SHELL } from '../launcher/launcher.ts'

export function hookArgv(home: Home, agent: string): string[] {
  return [...launcherCommand(home), 'hook', agent]
}

/**
 * Codex asks for trust again whenever this changes, so it gives the launcher all that it may want without reading the
 * payload: the event, and through `exec` the agent as its parent. The test keeps an agent quiet once the home has gone.
 */
export function hookCommand(argv: readonly string[], event: string): string {
  const [program, launcher = ''] = argv
  // The ledger may hold an earlier setup's hooks, which name Node, and doctor compares the settings with them.
  if (program !== SHELL) return `${shellCommand(argv)} 2>/dev/null || true`
  return `${shellCommand(['test', '-r', launcher])} && exec ${shellCommand([...argv, event])} || true`
}

/** A redirection after a list would go to its last command alone. */
export function grouped(command: string): string {
  return `{ ${command}; }`
}

const WORD = String.raw`(?:[^\s'";&|]|'[^']*'|\\')+`
const LAUNCH = String.raw`${SHELL} ${WORD}(?<=/launcher\.sh'?) hook [\w-]+`
const GUARDED = String.raw`test -r ${WORD} && exec ${LAUNCH} \w+ \|\| true`
const HOOK_COMMANDS = [
  LAUNCH,
  GUARDED,
  String.raw`\{ ${GUARDED}; \}`,
  String.raw`${WORD} ${WORD}(?<=/handshake\.js'?) hook [\w-]+ --home ${WORD}(?: 2>/dev/null \|\| true)?`,
].map((pattern) => new RegExp(`^${pattern}$`))

/**
 * Whether some Handshake wrote this command, for any home, through the launcher or naming Node. A marker key would not
 * do, since agents drop the keys that they do not know.
 */
export function isHookCommand(command: unknown): boolean {
  return typeof command === 'string' && HOOK_COMMANDS.some((pattern) => pattern.test(command))
}
