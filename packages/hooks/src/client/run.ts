import { writeSync } from 'node:fs'
import { readToken, recordedDaemon, spawnDaemon } from '@handshake/core/daemon-process'
import type { Environment } from '@handshake/core/environment'
import { createHome, type Home, locateHome } from '@handshake/core/home'
import { readPayload } from './payload.ts'
import { type HookEvent, post } from './post.ts'
import { spool } from './spool.ts'

/** Hands the payload on stdin to the daemon, or else leaves it in the spool and starts one. */
export async function runHook(agent: string, env: Environment): Promise<void> {
  const time = Math.round(Date.now() - process.uptime() * 1000)
  const home = locateHome(env)
  const event = { agent, time, payload: await readPayload(process.stdin) }

  const answer = await deliver(home, event).catch(() => undefined)
  if (answer === undefined) {
    createHome(home)
    spool(home, event)
    spawnDaemon(home, env)
  } else if (answer.length > 0) writeSync(1, answer)
}

async function deliver(home: Home, event: HookEvent): Promise<Buffer | undefined> {
  const daemon = recordedDaemon(home)
  if (!daemon) return undefined
  return event.payload.length === 0 ? event.payload : post(daemon.url, readToken(home), event)
}
