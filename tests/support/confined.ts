import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { onTestFinished } from 'vitest'
import { HANDSHAKE, type RunOptions, runProgram, type Sandbox } from './sandbox.ts'

const UNSHARE = ['--user', '--map-root-user', '--mount']

/** Whether this machine lets a script run in namespaces of its own. */
export function canConfine(script: string): boolean {
  return spawnSync('unshare', [...UNSHARE, 'sh', '-ec', script]).status === 0
}

/** A user and mount namespace that lasts for the test. Its mounts and limits are its own: the machine's stay as they are. */
export async function confine(box: Sandbox, script: string) {
  const holder = spawn('unshare', [...UNSHARE, 'sh', '-ec', `${script}; echo ready; cat`], { env: box.env })
  onTestFinished(() => void holder.stdin.end())
  await once(holder.stdout, 'data')
  const enter = ['--target', String(holder.pid), '--user', '--mount', '--preserve-credentials']
  const inside = (command: string[], options: RunOptions = {}) =>
    runProgram('nsenter', [...enter, ...command], { ...options, env: box.env })
  return {
    run: (args: string[], options?: RunOptions) => inside([process.execPath, HANDSHAKE, ...args], options),
    /** A path of the namespace, as it is reached from outside. */
    reach: (path: string) => `/proc/${holder.pid}/root${path}`,
  }
}
