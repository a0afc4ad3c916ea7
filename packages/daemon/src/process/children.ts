import { ChildProcess } from 'node:child_process'
import { subscribe } from 'node:diagnostics_channel'
import { BroadcastChannel } from 'node:worker_threads'
import { sendSignal } from '@handshake/core/process-tree'

const CHANNEL = 'children'

interface Child {
  pid: number
  isRunning: boolean
}

function watchChildren(tell: (child: Child) => void): void {
  subscribe('child_process', (message) => {
    const child = message instanceof Object && 'process' in message ? message.process : undefined
    if (!(child instanceof ChildProcess)) return
    const announce = (isRunning: boolean) => () => child.pid && tell({ pid: child.pid, isRunning })
    child.once('spawn', announce(true)).once('exit', announce(false))
  })
}

/** A thread that starts programs calls this, since the main one cannot see them. */
export function announceChildren(): void {
  const channel = new BroadcastChannel(CHANNEL).unref()
  watchChildren((child) => channel.postMessage(child))
}

/** A child's timeout is a timer of this process, so one that hangs would otherwise outlive the daemon for good. */
export function endChildrenOnExit(): void {
  const running = new Set<number>()
  const note = ({ pid, isRunning }: Child): unknown => (isRunning ? running.add(pid) : running.delete(pid))
  watchChildren(note)
  new BroadcastChannel(CHANNEL).unref().onmessage = ({ data }) => note(data)
  process.on('exit', () => {
    for (const pid of running) sendSignal(pid, 'SIGTERM')
  })
}
