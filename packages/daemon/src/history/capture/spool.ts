import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf } from '@handshake/core/errors'
import { namesIn, readStateFile } from '@handshake/core/files'
import type { Home } from '@handshake/core/home'
import { z } from 'zod'
import { findAgent } from '../../system/agents/index.ts'
import { readHook } from './hook-owner.ts'
import type { Hook } from './hooks.ts'

/** Well over the 200 that a spool holds. */
const REMEMBERED_HOOKS = 500

const Spooled = z.object({
  agent: z.string(),
  event: z.string().optional(),
  time: z.number(),
  process: z.object({ pid: z.int().positive(), started: z.string() }).optional(),
  payload: z.unknown(),
})

/**
 * Hooks come by two roads: posted, or through the spool when no daemon answered in time. One that gave up on a slow
 * daemon comes by both, in either order, and counts once.
 */
export interface HookInbox {
  /** Takes a posted hook, after the spooled ones. Gives false when it was among them: it waits for no answer then. */
  post(...hook: Parameters<Hook>): boolean
  /** Takes the spooled hooks, oldest first. Each is removed once it is handled. */
  drain(): void
}

export function hookInbox(home: Home, handle: Hook, onError: (error: unknown) => void): HookInbox {
  const { spool } = home
  const roads = new Map<string, 'post' | 'spool'>()

  function take(road: 'post' | 'spool', ...[agent, hint, time, process]: Parameters<Hook>): boolean {
    const key = JSON.stringify([agent.name, time, hint])
    if ((roads.get(key) ?? road) !== road) return false
    handle(agent, hint, time, process)
    roads.set(key, road)
    const [oldest = key] = roads.keys()
    if (roads.size > REMEMBERED_HOOKS) roads.delete(oldest)
    return true
  }

  function takeFile(path: string): void {
    const hook = Spooled.safeParse(readable(path)).data
    const addressee = hook && findAgent(hook.agent)
    const news = addressee && readHook(home, addressee, hook.payload, hook.event)
    if (hook && news) take('spool', news.agent, news.hint, hook.time, hook.process)
    rmSync(path, { force: true })
  }

  function drain(): void {
    try {
      const names = namesIn(spool).filter((name) => name.endsWith('.json'))
      for (const name of names.sort()) takeFile(join(spool, name))
    } catch (error) {
      // What is left stays for the next time, and must not fail the request that happened to look.
      onError(error)
    }
  }

  return {
    drain,
    post(...hook) {
      drain()
      return take('post', ...hook)
    },
  }
}

/** An agent that is run with sudo spools files that only root may read. Its transcript says nearly as much. */
function readable(path: string): unknown {
  try {
    return readStateFile(path)
  } catch (error) {
    if (codeOf(error) !== 'EACCES') throw error
    return undefined
  }
}
