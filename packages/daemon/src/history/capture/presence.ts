import { existsSync } from 'node:fs'
import type { AgentStore } from './stores.ts'
import { createWatcher, type Watcher } from './watcher.ts'

/** Some file systems report no changes, so a watch is not relied on for longer than this. */
const RECHECK_EVERY = 5 * 60_000

/** Watches the stores that exist. The agents that are not on this machine share one watch, for their folders to appear. */
export interface Presence extends Watcher {
  present(): AgentStore[]
}

export interface PresenceOptions {
  watch(store: AgentStore): Watcher
  /** A store has appeared, perhaps with sessions in it already. */
  onArrival(): void
  onError(error: unknown): void
}

export function watchPresence(stores: readonly AgentStore[], { watch, onArrival, onError }: PresenceOptions): Presence {
  const watchers = new Map<AgentStore, Watcher>()
  const absent = (): AgentStore[] => stores.filter((store) => !watchers.has(store))
  let checkedAt = 0
  let isBlind = false
  let closed = false

  /** Says whether any has appeared. */
  function admit(): boolean {
    checkedAt = Date.now()
    const arrived = closed ? [] : absent().filter(exists)
    for (const store of arrived) watchers.set(store, watch(store))
    return arrived.length > 0
  }

  function check(): void {
    if (!admit()) return
    awaiting.refresh()
    onArrival()
  }

  admit()
  const awaiting = createWatcher({
    wanted: () => ({ files: [], folders: absent().flatMap(foldersOf) }),
    onChange: check,
    onError(error) {
      isBlind = true
      onError(error)
    },
  })

  return {
    present() {
      if (isBlind || Math.abs(Date.now() - checkedAt) >= RECHECK_EVERY) check()
      return [...watchers.keys()]
    },
    refresh() {
      check()
      for (const watcher of watchers.values()) watcher.refresh()
    },
    async close() {
      closed = true
      await Promise.all([awaiting, ...watchers.values()].map((watcher) => watcher.close()))
    },
  }
}

function foldersOf({ agent, env }: AgentStore): string[] {
  return agent.transcripts.folders(env, [])
}

function exists(store: AgentStore): boolean {
  try {
    return foldersOf(store).some((folder) => existsSync(folder))
  } catch {
    // The sweep reports a store that cannot be read.
    return true
  }
}
