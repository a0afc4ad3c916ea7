import { setTimeout as delay } from 'node:timers/promises'
import { codeOf } from './errors.ts'
import { allProcesses, isRunning, type Process } from './processes.ts'

const POLL_INTERVAL = 10

/** A process and then all below it, leaving out the `spared` one and its own. */
export function family(pid: number, spared?: number): Process[] {
  const all = allProcesses()
  const found = all.filter((each) => each.pid === pid)
  for (const above of found) found.push(...all.filter(({ pid, parent }) => parent === above.pid && pid !== spared))
  return found
}

export function signalAll(processes: readonly Process[], signal: NodeJS.Signals): void {
  for (const { pid } of processes.filter(isRunning)) sendSignal(pid, signal)
}

/** A negative `pid` names a group. One that has gone, or that runs as another user, is passed over. */
export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal)
  } catch (error) {
    if (codeOf(error) !== 'ESRCH' && codeOf(error) !== 'EPERM') throw error
  }
}

/** Tells whether they all ended in time. */
export async function whenEnded(processes: readonly Process[], timeout: number): Promise<boolean> {
  const deadline = performance.now() + timeout
  while (processes.some(isRunning) && performance.now() < deadline) await delay(POLL_INTERVAL)
  return !processes.some(isRunning)
}
