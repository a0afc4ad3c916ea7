import { rmSync } from 'node:fs'
import type { Home } from '@handshake/core/home'
import { findAgent } from '../../system/agents/index.ts'
import { readHook } from './hook-owner.ts'
import type { Hook } from './hooks.ts'
import { type SpoolFile, spoolFiles } from './spool-files.ts'

/** Well over the 200 that a spool holds. */
const REMEMBERED_HOOKS = 500

/**
 * Hooks come by two roads: posted, or through the spool when they need no answer or got none in time. One that gave up
 * on a slow daemon comes by both, in either order, and counts once.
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

  function takeFile({ path, read }: SpoolFile): void {
    const hook = read()
    if (hook === 'unfinished') return
    const addressee = hook && findAgent(hook.agent)
    const news = addressee && readHook(home, addressee, hook.payload, hook.event)
    if (hook && news) take('spool', news.agent, news.hint, hook.time, hook.process)
    rmSync(path, { force: true })
  }

  function drain(): void {
    try {
      for (const file of spoolFiles(spool)) takeFile(file)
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
