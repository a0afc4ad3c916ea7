import { statSync } from 'node:fs'
import type { Agent, Source } from '../../system/agents/agent.ts'

/** Enough that neither the thread that reads nor the one that stores has to wait for the other. */
const BULK_LOAD = 16
const FULL_LOAD = 48
/** A large file may hold lines of many megabytes, each of which is in memory whole, so two of them are a bulk load. */
const LARGE = { bytes: 16 * 1024 * 1024, load: 8 }
const LIVE_WITHIN = 10_000

export interface ImportProgress {
  done: number
  total: number
}

export interface Job {
  agent: Agent
  source: Source
}

export function keyOf(agent: string, nativeId: string): string {
  return `${agent}/${nativeId}`
}

/** The one queue that hooks, watcher and sweep feed: newest source first, and never one session twice at once. */
export interface Queue {
  add(job: Job): void
  /** Resolves once the jobs that match now, waiting or running, are done. `hurry` puts them first. */
  finished(matches: (job: Job) => boolean, hurry?: boolean): Promise<void>
  finishedHurried(): Promise<void>
  /** Resolves once this many of the present jobs are done, or all of them. */
  finishedSome(count: number): Promise<void>
  /** Counted since the queue was last empty. */
  progress(): ImportProgress
  count(matches: (job: Job) => boolean): number
  /** Drops the waiting jobs, and waits for the running ones. */
  close(): Promise<void>
}

interface Slot {
  job: Job
  hurried: boolean
  listeners: (() => void)[]
}

/** `work` handles its own failures. */
export function createQueue(work: (job: Job) => Promise<void>): Queue {
  const waiting = new Map<string, Slot>()
  const running = new Map<string, Slot>()
  /** Keys of `waiting`, the next one last. Sorted only when it is needed, since a first import adds thousands. */
  let order: string[] | undefined
  let load = 0
  let done = 0
  let closed = false

  const slotsThat = (matches: (job: Job) => boolean): Slot[] =>
    [...running.values(), ...waiting.values()].filter(({ job }) => matches(job))
  const priority = ({ job, hurried }: Slot): number => (hurried ? Number.MAX_SAFE_INTEGER : job.source.updatedAt)

  function reorder(): void {
    if (order) queueMicrotask(pump)
    order = undefined
  }

  function pump(): void {
    order ??= [...waiting].sort(([, a], [, b]) => priority(a) - priority(b)).map(([key]) => key)
    for (let index = order.length - 1; index >= 0; index--) {
      const key = order[index] ?? ''
      const slot = waiting.get(key)
      if (!slot || running.has(key)) continue
      // A live session does not wait for a long import to make room.
      const live = priority(slot) > Date.now() - LIVE_WITHIN
      if (load >= (live ? FULL_LOAD : BULK_LOAD)) return
      order.splice(index, 1)
      void start(key, slot)
    }
  }

  async function start(key: string, slot: Slot): Promise<void> {
    waiting.delete(key)
    running.set(key, slot)
    const added = loadOf(slot.job.source)
    load += added
    await work(slot.job)
    // Lets requests through, even when the work never had to wait for anything.
    await new Promise(setImmediate)
    running.delete(key)
    load -= added
    done = waiting.size + running.size === 0 ? 0 : done + 1
    for (const listener of slot.listeners) listener()
    pump()
  }

  function finished(matches: (job: Job) => boolean, hurry = false): Promise<void> {
    const slots = slotsThat(matches)
    for (const slot of slots) slot.hurried ||= hurry
    if (hurry && slots.length > 0) reorder()
    return ends(slots)
  }

  async function ends(slots: Slot[]): Promise<void> {
    await Promise.all(slots.map((slot) => new Promise<void>((resolve) => slot.listeners.push(resolve))))
  }

  pump()
  return {
    add(job) {
      if (closed) return
      const key = keyOf(job.agent.name, job.source.nativeId)
      const slot = waiting.get(key)
      if (!slot) waiting.set(key, { job, hurried: false, listeners: [] })
      else if (job.source.path === slot.job.source.path || job.source.updatedAt >= slot.job.source.updatedAt)
        slot.job = job
      reorder()
    },
    finished,
    finishedSome(count) {
      const slots = slotsThat(() => true)
      if (slots.length <= count) return ends(slots)
      let left = count
      return new Promise((resolve) => {
        for (const { listeners } of slots) listeners.push(() => --left === 0 && resolve())
      })
    },
    finishedHurried: () => ends([...running.values(), ...waiting.values()].filter(({ hurried }) => hurried)),
    progress: () => ({ done, total: done + waiting.size + running.size }),
    count: (matches) => slotsThat(matches).length,
    close() {
      closed = true
      for (const { listeners } of waiting.values()) for (const listener of listeners) listener()
      waiting.clear()
      return finished(() => true)
    },
  }
}

function loadOf({ path }: Source): number {
  try {
    return statSync(path).size > LARGE.bytes ? LARGE.load : 1
  } catch {
    // The save itself says what is wrong with the file.
    return 1
  }
}
