import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { constants } from 'node:os'
import type { Environment } from '@handshake/core/environment'

/** Runs a program on this terminal until it ends, and gives its exit code. */
export async function handOver(
  argv: readonly string[],
  { cwd, env }: { cwd: string; env: Environment },
): Promise<number> {
  const [program = '', ...args] = argv
  // Some agents trust PWD over their real directory.
  const child = spawn(program, args, { cwd, env: { ...env, PWD: cwd }, stdio: 'inherit' })
  const forward = (signal: NodeJS.Signals): void => {
    // A terminal sends Ctrl-C to the child itself, and twice would mean "quit" to an agent.
    if (signal !== 'SIGINT' || !process.stdin.isTTY) child.kill(signal)
  }
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const
  for (const signal of signals) process.on(signal, forward)
  try {
    await once(child, 'exit')
    return child.exitCode ?? 128 + constants.signals[child.signalCode ?? 'SIGTERM']
  } finally {
    for (const signal of signals) process.off(signal, forward)
  }
}
