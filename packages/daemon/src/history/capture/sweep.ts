import type { Job } from './queue.ts'
import type { AgentStore, KnownStores } from './stores.ts'

/** A source costs an idle daemon about 70 µs, and this many every five seconds keep it well under 0.5% of a core. */
const SLICE = 100

/** Goes through every agent's store, for what hooks and watcher missed. */
export interface Sweep {
  all(): Promise<Job[]>
  /** The next few sources of the stores that exist, so that an idle daemon costs the same however much history there is. */
  slice(): Job[]
}

/** `onListed` is called after each agent's store has been gone through, with what stopped that, if anything. */
export function createSweep(
  stores: KnownStores,
  isUnsaved: (job: Job) => boolean,
  onListed: (store: AgentStore, error?: unknown) => void,
): Sweep {
  function* everything(among: () => readonly AgentStore[]): Generator<Job> {
    for (const store of among()) {
      const { agent, env } = store
      try {
        for (const source of agent.transcripts.list(env)) yield { agent, source }
        onListed(store)
      } catch (error) {
        onListed(store, error)
      }
    }
  }

  function take(jobs: Generator<Job>): { unsaved: Job[]; done: boolean } {
    const unsaved: Job[] = []
    for (let taken = 0; taken < SLICE; taken++) {
      const next = jobs.next()
      if (next.done) return { unsaved, done: true }
      if (isUnsaved(next.value)) unsaved.push(next.value)
    }
    return { unsaved, done: false }
  }

  let round = everything(stores.present)
  return {
    async all() {
      const jobs = everything(() => stores.all)
      const found: Job[] = []
      for (;;) {
        const { unsaved, done } = take(jobs)
        found.push(...unsaved)
        if (done) return found
        await new Promise(setImmediate)
      }
    },
    slice() {
      const { unsaved, done } = take(round)
      if (done) round = everything(stores.present)
      return unsaved
    },
  }
}
