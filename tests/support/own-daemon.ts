import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished } from 'vitest'
import { DAEMON_VARIABLES, readToken } from '../../packages/core/src/daemon-process.ts'
import { locateHome } from '../../packages/core/src/home.ts'
import type { Sandbox } from './sandbox.ts'
import type { HookPayload } from './talkers.ts'

const besideThis = (path: string) => fileURLToPath(new URL(path, import.meta.url))

export type OwnDaemon = ReturnType<typeof ownDaemon>

/** A sandbox's daemon as the test's own child, which nothing starts again. `preload` names a file in this folder. */
export function ownDaemon(box: Sandbox, preload?: string) {
  const args = [...(preload ? ['--require', besideThis(preload)] : []), besideThis('../../dist/daemon.cjs')]
  const env = { ...box.env, ...DAEMON_VARIABLES }
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'ignore', 'inherit'] })
  const exited = once(child, 'exit')
  const hasEnded = () => child.exitCode !== null || child.signalCode !== null

  async function end(signal: NodeJS.Signals = 'SIGKILL') {
    child.kill(signal)
    await exited
  }
  onTestFinished(() => end())

  /** Closes each connection, since a pool of idle ones grows by chance and would count among the daemon's descriptors. */
  async function send(path: string, body?: unknown, headers = {}) {
    while (box.daemon()?.pid !== child.pid) {
      if (hasEnded()) throw new Error('The daemon has ended.')
      await delay(10)
    }
    const answer = await fetch(box.daemon()?.url + path, {
      method: body ? 'POST' : 'GET',
      headers: { ...headers, connection: 'close', authorization: `Bearer ${readToken(locateHome(box.env))}` },
      body: JSON.stringify(body),
    })
    const text = await answer.text()
    expect(answer.ok, text).toBe(true)
    return text
  }

  const call = async (operation: string, body?: object) => JSON.parse(await send(`/api/v1/${operation}`, body))
  return {
    child,
    end,
    call,
    sync: async () => expect((await call('sync', {})).failures).toEqual([]),
    hook: (agent: string, { eventInCommand = '', ...payload }: HookPayload, time = Date.now()) =>
      send(`/hooks/${agent}`, payload, { 'x-handshake-time': String(time), 'x-handshake-event': eventInCommand }),
  }
}
