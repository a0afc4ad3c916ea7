import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { writeAtomically } from '@handshake/core/files'
import type { Home } from '@handshake/core/home'
import { agentProcess } from '@handshake/core/processes'
import type { HookEvent } from './post.ts'

const MAX_FILES = 200
export const MAX_PAYLOAD_BYTES = 1024 * 1024
/** Who is signed in is none of Handshake's business. Inside a string, the quotes would be escaped. */
export const ADDRESS_KEY = '"user_email"'
const ADDRESS = new RegExp(String.raw`${ADDRESS_KEY}\s*:\s*"(?:[^"\\]|\\.)*"`, 'g')

/**
 * Keeps an event for the daemon. The oldest events make room, since the newest say most about a session. `parent` is
 * mostly a shell that ends with the hook, so the agent behind it has to be looked up now.
 */
export function spool(home: Home, { agent, event, time, payload: bytes }: HookEvent, parent?: number): void {
  const payload = bytes.length <= MAX_PAYLOAD_BYTES ? bytes.toString().replace(ADDRESS, `${ADDRESS_KEY}:null`) : ''
  if (!isJson(payload)) return
  const about = JSON.stringify({ agent, event, time, process: parent && agentProcess(parent) })
  // As text, since a payload can be too deep for JSON.stringify.
  writeAtomically(join(home.spool, `${time}-${process.pid}.json`), `${about.slice(0, -1)},"payload":${payload}}`)

  const waiting = readdirSync(home.spool).filter((name) => name.endsWith('.json'))
  for (const name of waiting.sort().slice(0, -MAX_FILES)) rmSync(join(home.spool, name), { force: true })
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}
