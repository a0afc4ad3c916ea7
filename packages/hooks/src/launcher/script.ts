import { relative } from 'node:path'
import type { Home } from '@handshake/core/home'
import { shellCommand } from '@handshake/core/shell'
import { leaveFunction } from './leave-hook.ts'

/** A Handshake, and a Node that can run it. */
export interface Programs {
  node: string
  /** The package's folder. */
  handshake: string
}

/** A login service has next to no PATH. */
const USUAL_NODES = '/opt/homebrew/bin/node /usr/local/bin/node /usr/bin/node'

const GONE =
  'Sessions are not being saved: Handshake has been removed, or no Node here can run it. Install Handshake again and run `handshake setup`.'
const NOT_STARTED = 'The daemon could not start last time, so sessions may not be saved. Run `handshake doctor`.'

/**
 * The launcher takes `hook AGENT [EVENT]`, `daemon`, `where`, or the arguments of `handshake`. Agents' settings and
 * service files hold these calls, so every later launcher has to take them too.
 */
export function launcherScript(home: Home, { node, handshake }: Programs): string {
  return `# Handshake writes this file, and overwrites edits. Hooks, MCP servers and the login service start Handshake through it,
# so that none of them names a Node that an upgrade may remove.
node=${shellCommand([node])}
handshake=${shellCommand([handshake])}
export HANDSHAKE_HOME="\${0%/*}"

# Finds a Node and a Handshake that work together, and has them write this file anew.
relink() {
  # A project's options may be what keeps Node from starting.
  unset NODE_OPTIONS
  for handshake in ${withOtherVersions(handshake)}; do
    [ -r "$handshake/dist/relink.cjs" ] || continue
    for node in ${withOtherVersions(node)} "$(command -v node)" ${USUAL_NODES}; do
      case $node in /*) "$node" "$handshake/dist/relink.cjs" </dev/null >/dev/null && return ;; esac
    done
  done 2>/dev/null
  return 1
}

${leaveFunction(home)}

client() { "$node" "$handshake/bin/handshake.js" hook "$@"; }
send() { if [ -n "$payload" ]; then printf '%s' "$payload" | client "$@"; else client "$@"; fi; }

# An agent shows, or even obeys, a hook's errors and exit code. So the user is told of trouble once, as a session starts.
if [ "$1" = hook ]; then
  exec 2>/dev/null
  unset payload text
  leave "$2" "$3" && exit
  if ! answer=$(send "$2" "$3" || { relink && send "$2" "$3"; }); then
    [ "$3" = SessionStart ] && answer=${notice(GONE)}
  elif [ -z "$answer" ] && [ -e "$HANDSHAKE_HOME/${relative(home.root, home.startupError)}" ]; then
    [ "$3" = SessionStart ] && answer=${notice(NOT_STARTED)}
  fi
  printf '%s' "$answer"
  exit 0
fi

{ [ -r "$handshake/dist/daemon.cjs" ] && "$node" --version >/dev/null 2>&1; } || relink || {
  echo ${shellCommand([GONE])} >&2
  exit 1
}
case $1 in
  where) printf '%s' "$handshake" ;;
  daemon) exec "$node" "$handshake/dist/daemon.cjs" ;;
  *) exec "$node" "$handshake/bin/handshake.js" "$@" ;;
esac
`
}

/** Homebrew and the version managers keep each release in a folder named for it, and nvm the global packages too. */
function withOtherVersions(path: string): string {
  const [, before, after] = /^(.*\/[^/\d]*)\d+\.\d+[^/]*(\/.+)$/s.exec(path) ?? []
  const others = before && after ? ` ${shellCommand([before])}*${shellCommand([after])}` : ''
  return shellCommand([path]) + others
}

/** What a hook prints for the user, and not the model, to read. */
function notice(text: string): string {
  return shellCommand([JSON.stringify({ systemMessage: `[Handshake] ${text}` })])
}
