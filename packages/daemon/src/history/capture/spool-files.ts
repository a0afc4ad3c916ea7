import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf, unlessMissing } from '@handshake/core/errors'
import { namesIn, readStateFile } from '@handshake/core/files'
import { agentProcess } from '@handshake/core/processes'
import { LEFT_HOOK, parseLeftHook } from '@handshake/hooks/launcher/leave-hook'
import { z } from 'zod'
import { isFresh } from './responses.ts'

/** The kernel dates files by a clock that is up to a tick behind. A hook must not seem older than the record before it. */
const TICK = 4

const Spooled = z.object({
  agent: z.string(),
  event: z.string().optional(),
  time: z.number(),
  process: z.object({ pid: z.int().positive(), started: z.string() }).optional(),
  payload: z.unknown(),
})
type Spooled = z.infer<typeof Spooled>

export interface SpoolFile {
  path: string
  time: number
  /** Nothing for a file that is of no use, and `unfinished` for one that may still be being written. */
  read(): Spooled | 'unfinished' | undefined
}

/** What the hook client and the launcher have put in the spool, oldest first. */
export function spoolFiles(spool: string): SpoolFile[] {
  // Within one tick, the lower pid came first.
  const names = namesIn(spool).sort((a, b) => a.length - b.length || (a < b ? -1 : 1))
  return names.flatMap((name) => spoolFile(join(spool, name), name) ?? []).sort((a, b) => a.time - b.time)
}

function spoolFile(path: string, name: string): SpoolFile | undefined {
  if (name.endsWith('.json')) return { path, time: Number.parseInt(name, 10) || 0, read: () => fromClient(path) }
  const written = LEFT_HOOK.test(name) ? unlessMissing(() => statSync(path).mtimeMs) : undefined
  if (written === undefined) return undefined
  const time = Math.floor(written) + TICK
  return { path, time, read: () => fromLauncher(path, Math.min(time, Date.now())) }
}

function fromClient(path: string): Spooled | undefined {
  return Spooled.safeParse(unlessUseless(() => readStateFile(path))).data
}

function fromLauncher(path: string, time: number): ReturnType<SpoolFile['read']> {
  const left = parseLeftHook(unlessUseless(() => readFileSync(path, 'utf8')) ?? '')
  if (!left) return isFresh(time) ? 'unfinished' : undefined
  const { agent, event, parent } = left
  // The pid of long ago may be another program's by now.
  const process = isFresh(time) && Number.isSafeInteger(parent) ? agentProcess(parent) : undefined
  return unlessUseless(() => ({ agent, event, time, process, payload: JSON.parse(left.payload) }))
}

/**
 * An agent that is run with sudo spools files that only root may read. Its transcript says nearly as much.
 * Any other failure may pass, and must not cost the hook.
 */
function unlessUseless<T>(read: () => T): T | undefined {
  try {
    return unlessMissing(read)
  } catch (error) {
    if (codeOf(error) !== 'EACCES' && !(error instanceof SyntaxError)) throw error
    return undefined
  }
}
