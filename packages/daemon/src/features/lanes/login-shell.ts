import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { selfCommand } from '@handshake/core/build'
import { type Environment, findExecutable } from '@handshake/core/environment'
import { ERRAND_COMMAND, ERRAND_VARIABLE, type Errand, errandFiles } from '@handshake/core/errand'
import { HandshakeError, reviveError, unlessMissing } from '@handshake/core/errors'
import type { Home } from '@handshake/core/home'
import { sendSignal } from '@handshake/core/process-tree'
import { oneLine, tail } from '../../model/text.ts'

/** Longer than an agent's import may take. */
const TIMEOUT = 180_000
/** These take `-l -i -c`, and read the line below alike. */
const SHELLS = /^(sh|bash|dash|ksh|zsh|fish)$/
const LINE = `exec "$HANDSHAKE_NODE" "$HANDSHAKE_SCRIPT" ${ERRAND_COMMAND}`
const IN_OWN_SERVICE = /\/handshake\.service$/m

/**
 * Has the CLI start a lane from the user's login shell, and gives its answer. The shell's startup files bring the keys
 * and the PATH that a login service lacks, and none of them passes through the daemon.
 */
export async function inLoginShell<Answer>({ home, env }: { home: Home; env: Environment }, input: object) {
  const folder = mkdtempSync(join(tmpdir(), 'handshake-errand-'))
  const files = errandFiles(folder)
  try {
    const errand: Errand<object> = { input, path: env.PATH ?? '' }
    writeFileSync(files.request, JSON.stringify(errand))
    const [node, script] = selfCommand()
    const own = { HANDSHAKE_HOME: home.root, HANDSHAKE_NODE: node, HANDSHAKE_SCRIPT: script, [ERRAND_VARIABLE]: folder }
    const cgroups = unlessMissing(() => readFileSync('/proc/self/cgroup', 'utf8')) ?? ''
    // The daemon may have been started in a pane of a tmux server that has ended since.
    const variables = { ...env, ...own, TMUX: undefined, TMUX_PANE: undefined }
    const output = join(folder, 'output')
    const ending = await run(errandCommand([node, script], env, cgroups), variables, output)

    if (!existsSync(files.answer)) throw silence(ending, readFileSync(output, 'utf8'))
    const answer: { result: Answer; error?: unknown } = JSON.parse(readFileSync(files.answer, 'utf8'))
    const failure = reviveError(answer.error)
    if (failure) throw failure
    return answer.result
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

/** Systemd ends every process of a service with it, so a tmux server has to start in a scope of its own. */
export function errandCommand(self: readonly string[], env: Environment, cgroups: string): string[] {
  const { SHELL: shell = '' } = env
  const systemdRun = IN_OWN_SERVICE.test(cgroups) && findExecutable('systemd-run', env)
  const scope = systemdRun ? [systemdRun, '--user', '--scope', '--quiet', '--collect', '--'] : []
  const isUsable = SHELLS.test(basename(shell)) && existsSync(shell)
  return [...scope, ...(isUsable ? [shell, '-l', '-i', '-c', LINE] : [...self, ERRAND_COMMAND])]
}

/** Says how it ended. It prints to a file, because a pipe stays open while anything that a startup file began lives. */
async function run([program = '', ...args]: string[], env: Environment, output: string): Promise<string> {
  const file = openSync(output, 'w', 0o600)
  // Detached, so that an interactive shell does not take the terminal of `handshake serve`.
  const child = spawn(program, args, { cwd: env.HOME ?? '/', env, detached: true, stdio: ['ignore', file, file] })
  closeSync(file)
  // An interactive shell ignores SIGTERM. At SIGHUP the CLI takes the lane back.
  const timer = setTimeout(() => child.pid && sendSignal(-child.pid, 'SIGHUP'), TIMEOUT)
  try {
    await once(child, 'exit')
  } finally {
    clearTimeout(timer)
  }
  return `${basename(program)} ended with ${child.signalCode ?? `exit code ${child.exitCode}`}`
}

function silence(ending: string, printed: string): HandshakeError {
  return new HandshakeError(
    'LANE_REFUSED',
    `The lane could not be started from your login shell: ${ending}. ${oneLine(tail(printed, 400), 400)}`.trim(),
    `Run \`handshake restore --lane\` in a terminal, or have your shell's startup files skip what needs one while ${ERRAND_VARIABLE} is set.`,
  )
}
