import { writeSync } from 'node:fs'
import { readToken, recordedDaemon, spawnDaemon } from '@handshake/core/daemon-process'
import type { Environment } from '@handshake/core/environment'
import { createHome, type Home, locateHome } from '@handshake/core/home'
import { readPayload } from './payload.ts'
import { type HookEvent, post } from './post.ts'
import { spool } from './spool.ts'

type Call = Pick<HookEvent, 'agent' | 'event'>

/**
 * Runs the hook and ends the process. An agent shows, or even obeys, a hook's errors and exit code, so this is the one
 * place where every failure is dropped: the watcher and the sweep save whatever a lost hook would have.
 */
export function runHook(call: Call, home: string | undefined, env: Environment): Promise<never> {
  const leave = (): never => process.exit(0)
  process.on('uncaughtException', leave)
  return forward(call, home ? { ...env, HANDSHAKE_HOME: home } : env).then(leave, leave)
}

/** Hands the payload on stdin to the daemon, or else leaves it in the spool and starts one. */
async function forward(call: Call, env: Environment): Promise<void> {
  const time = Math.round(Date.now() - process.uptime() * 1000)
  const parent = process.ppid
  const home = locateHome(env)
  const event = { ...call, time, payload: await readPayload(process.stdin) }

  const answer = await deliver(home, event).catch(() => undefined)
  if (answer === undefined) {
    createHome(home)
    spool(home, event, parent)
    spawnDaemon(home, env)
  } else if (answer.length > 0) writeSync(1, answer)
}

async function deliver(home: Home, event: HookEvent): Promise<Buffer | undefined> {
  const daemon = recordedDaemon(home)
  if (!daemon) return undefined
  return event.payload.length === 0 ? event.payload : post(daemon.url, readToken(home), event)
}
