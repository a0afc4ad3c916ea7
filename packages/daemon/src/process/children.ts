import { ChildProcess } from 'node:child_process'
import { subscribe } from 'node:diagnostics_channel'

/** A child's timeout is a timer of this process, so one that hangs would otherwise outlive the daemon for good. */
export function endChildrenOnExit(): void {
  const running = new Set<ChildProcess>()
  subscribe('child_process', (message) => {
    const child = message instanceof Object && 'process' in message ? message.process : undefined
    if (!(child instanceof ChildProcess)) return
    child.once('spawn', () => running.add(child)).once('close', () => running.delete(child))
  })
  process.on('exit', () => {
    for (const child of running) child.kill('SIGTERM')
  })
}
