import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { writeAtomically } from '@handshake/core/files'
import type { Home } from '@handshake/core/home'
import type { HookEvent } from './post.ts'

const MAX_FILES = 200
const MAX_PAYLOAD_BYTES = 1024 * 1024

/** Keeps an event for the next daemon. The oldest events make room, since the newest say most about a session. */
export function spool(home: Home, { agent, time, payload: bytes }: HookEvent): void {
  const payload = bytes.length <= MAX_PAYLOAD_BYTES ? parse(bytes) : undefined
  if (payload === undefined) return
  writeAtomically(join(home.spool, `${time}-${process.pid}.json`), JSON.stringify({ agent, time, payload }))

  const waiting = readdirSync(home.spool).filter((name) => name.endsWith('.json'))
  for (const name of waiting.sort().slice(0, -MAX_FILES)) rmSync(join(home.spool, name), { force: true })
}

function parse(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString())
  } catch {
    return undefined
  }
}
