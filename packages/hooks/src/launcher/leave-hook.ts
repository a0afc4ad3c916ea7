// Most hooks need no answer, and starting Node would be nearly all that they cost. The launcher leaves those in the spool
// itself. Both ends of that are here: the shell that writes such a file, and the function that reads it.
import { relative } from 'node:path'
import type { Home } from '@handshake/core/home'
import { shellCommand } from '@handshake/core/shell'
import { ADDRESS_KEY, MAX_PAYLOAD_BYTES } from '../client/spool.ts'

/** Such a file is named for the pid of the hook. */
export const LEFT_HOOK = /^(\d+)\.hook$/
/** With this many in the spool the daemon is behind, and hooks go to the client, which keeps the spool bounded. */
const MAX_WAITING = 20
const DROP_ADDRESS = String.raw`s/${ADDRESS_KEY}[[:space:]]*:[[:space:]]*(null|"([^"\\]|\\.)*")/"":null/g`

export interface LeftHook {
  agent: string
  event?: string
  /** The pid of the hook's parent. */
  parent: number
  payload: string
}

/**
 * Defines `leave AGENT EVENT`, which succeeds when the daemon has the hook. Where it has read stdin, it sets `payload`.
 * It forks twice and starts one program, in any POSIX shell.
 */
export function leaveFunction(home: Home): string {
  const inHome = (path: string): string => `"$HANDSHAKE_HOME/${relative(home.root, path)}"`
  return `# Wakes the daemon. A write to a pipe fails when nobody reads it, so this also tells whether there is one.
# Opening it to read as well, for a moment, keeps the other opening from waiting.
ring() {
  [ -p "$bell" ] && [ -O "$bell" ] && command exec 8<>"$bell" 9>"$bell" || return
  exec 8<&-
  echo >&9
  set -- $?
  exec 9>&-
  return "$1"
}

is_awaited() {
  for name in $awaited; do
    case $1 in *\\""$name"\\"*) return ;; esac
  done
  return 1
}

has_room() {
  set -- ${inHome(home.spool)}/*
  [ $# -lt ${MAX_WAITING} ]
}

# Leaves a hook that needs no answer in the spool of a running daemon, without starting Node.
leave() {
  bell=${inHome(home.bell)}
  trap '' PIPE
  read -r awaited <${inHome(home.awaitedHooks)} && ! is_awaited "\\"$2\\"" && has_room && ring || return
  text=$(LC_ALL=C command -p sed -E ${shellCommand([DROP_ADDRESS])}) || return
  payload=$text
  [ \${#payload} -le ${MAX_PAYLOAD_BYTES} ] || return
  case $payload in *${shellCommand([ADDRESS_KEY])}*) return 1 ;; esac
  # A plugin names the event in the payload alone.
  [ -n "$2" ] || ! is_awaited "$payload" || return
  (umask 077 && set -C && printf '%s\\000' "$1" "$2" "$PPID" "$payload" >${inHome(home.spool)}/$$.hook) && ring
}`
}

/** Nothing, for a file that is not whole: each field ends in a NUL, which no shell variable can hold. */
export function parseLeftHook(text: string): LeftHook | undefined {
  const [agent = '', event, parent, payload = '', end] = text.split('\0')
  return end === undefined ? undefined : { agent, event: event || undefined, parent: Number(parent), payload }
}
