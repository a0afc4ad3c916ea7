import { statSync } from 'node:fs'
import type { Home } from '@handshake/core/home'
import { readLedger } from '@handshake/hooks/install/ledger'
import { findProgram } from '../../system/agents/program.ts'
import type { Database } from '../../system/store/database.ts'
import { lastHookTime } from '../../system/store/health.ts'
import { sessionByNativeId } from '../../system/store/sessions.ts'
import { conversationsAfter } from '../../system/store/signs.ts'
import { progressOf } from '../../system/store/sources.ts'
import { idleBefore } from './stalls.ts'
import type { AgentStore } from './stores.ts'

/** One may have been started with its hooks off, and so may any number of runs with a single prompt. */
const UNREPORTED_CONVERSATIONS = 2
const CONVERSATIONS_CONSIDERED = 20
/** An agent that was open during `setup` has no hooks, in its next sessions either. */
const RESTARTED_WITHIN = 3_600_000

/** When the latest conversation began, if several have gone by without the hooks that `setup` installed. */
export async function unreportedAt(
  db: Database,
  home: Home,
  [store, otherProfile]: readonly AgentStore[],
): Promise<number | undefined> {
  // Only one of two profiles has the hooks.
  if (!store || otherProfile) return undefined
  const { agent, env } = store
  const additions = readLedger(home).flatMap(({ owner, additions }) => (owner === agent.name ? additions : []))
  if (additions.length === 0) return undefined

  const setUpAt = statSync(home.ledger).mtimeMs
  const lastHook = lastHookTime(db, agent.name) ?? 0
  const hasReported = lastHook > setUpAt
  const after = Math.max(hasReported ? lastHook : setUpAt + RESTARTED_WITHIN, idleBefore())
  const unreported = conversationsAfter(db, agent.name, after, CONVERSATIONS_CONSIDERED).filter((nativeId) => {
    const source = progressOf(db, agent.name, nativeId)?.source
    return source && (agent.runsHooks?.(source, env) ?? true)
  })
  if (unreported.length < UNREPORTED_CONVERSATIONS) return undefined

  const hook = additions.find((addition) => 'argv' in addition)?.argv ?? []
  const { approval } = agent.installer({ env, hook, server: [] })
  if (approval) {
    // Hooks that have yet to report may have been approved only a moment ago.
    const executable = hasReported && findProgram(agent, env)
    if (!executable || !(await approval.isGranted(executable).catch(() => false))) return undefined
  }
  return Math.max(...unreported.map((nativeId) => sessionByNativeId(db, agent.name, nativeId)?.startedAt ?? 0))
}
