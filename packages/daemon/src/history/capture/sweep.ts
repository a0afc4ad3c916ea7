import type { Job } from './queue.ts'
import type { AgentStore, KnownStores } from './stores.ts'

const SLICE = 100
/** A source costs about 0.1 ms. A slice that finds nothing skips a turn for this many, to keep idling under 0.1% of a core. */
const SOURCES_A_REST = 20

/** Goes through every agent's store, for what hooks and watcher missed. */
export interface Sweep {
  /** `onFound` is told from time to time how many there are so far. */
  all(onFound?: (count: number) => void): Promise<Job[]>
  /**
   * The next few sources of the stores that exist, so that an idle daemon costs the same however much history there is.
   * Unless it is `urgent`, a sweep that finds nothing slows down.
   */
  slice(urgent: boolean): Job[]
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

  function take(jobs: Generator<Job>): { unsaved: Job[]; taken: number } {
    const unsaved: Job[] = []
    for (let taken = 0; taken < SLICE; taken++) {
      const next = jobs.next()
      if (next.done) return { unsaved, taken }
      if (isUnsaved(next.value)) unsaved.push(next.value)
    }
    return { unsaved, taken: SLICE }
  }

  let round = everything(stores.present)
  let rests = 0
  return {
    async all(onFound) {
      const jobs = everything(() => stores.all)
      const found: Job[] = []
      for (;;) {
        const { unsaved, taken } = take(jobs)
        found.push(...unsaved)
        onFound?.(found.length)
        if (taken < SLICE) return found
        await new Promise(setImmediate)
      }
    },
    slice(urgent) {
      if (rests-- > 0 && !urgent) return []
      const { unsaved, taken } = take(round)
      if (taken < SLICE) round = everything(stores.present)
      rests = unsaved.length > 0 ? 0 : Math.floor(taken / SOURCES_A_REST)
      return unsaved
    },
  }
}
