import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { constants } from 'node:os'
import { isatty } from 'node:tty'
import type { Environment } from '@handshake/core/environment'
import { isSuspended } from '@handshake/core/processes'

/** A terminal sends these to the child itself, and twice would mean "quit" to an agent. */
const FROM_KEYS = ['SIGINT', 'SIGQUIT'] as const
const ENDINGS = ['SIGTERM', 'SIGHUP'] as const
const TIME_TO_END = 10_000

export interface Place {
  cwd: string
  env: Environment
  stdin?: 'inherit' | 'ignore'
}

export interface Foreground {
  pid: number
  exitCode: Promise<number>
  /** Whether it has just been told to end, by Ctrl-C or by a signal to this process. */
  wasDismissed(): boolean
}

/** Runs a program on this terminal until it ends, and gives its exit code. */
export async function handOver(argv: readonly string[], place: Place): Promise<number> {
  return (await startInForeground(argv, place)).exitCode
}

/** Starts a program on this terminal. Until it ends, keys and signals have the effect that they would without us. */
export async function startInForeground(argv: readonly string[], place: Place): Promise<Foreground> {
  const [program = '', ...args] = argv
  const { cwd, env, stdin = 'inherit' } = place
  // Some agents trust PWD over their real directory.
  const child = spawn(program, args, { cwd, env: { ...env, PWD: cwd }, stdio: [stdin, 'inherit', 'inherit'] })
  const { pid } = child
  if (pid === undefined) throw (await once(child, 'error'))[0]
  let signalledAt = Number.NEGATIVE_INFINITY

  const listeners = new Map<NodeJS.Signals, (signal: NodeJS.Signals) => void>()
  for (const name of [...FROM_KEYS, ...ENDINGS]) {
    listeners.set(name, (signal) => {
      signalledAt = performance.now()
      if (!(FROM_KEYS.some((key) => key === signal) && [0, 1, 2].some(isatty))) child.kill(signal)
    })
  }
  // At Ctrl-Z, some agents stop only themselves. The shell takes the terminal back once its own child has stopped.
  listeners.set('SIGCHLD', () => isSuspended(pid) && process.kill(0, 'SIGTSTP'))
  for (const [name, listener] of listeners) process.on(name, listener)

  const exitCode = once(child, 'exit').then(() => {
    for (const [name, listener] of listeners) process.off(name, listener)
    return child.exitCode ?? 128 + constants.signals[child.signalCode ?? 'SIGTERM']
  })
  return { pid, exitCode, wasDismissed: () => performance.now() - signalledAt < TIME_TO_END }
}
