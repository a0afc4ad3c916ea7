import { statSync } from 'node:fs'
import type { Agent, Source } from '../../system/agents/agent.ts'

const MB = 1024 * 1024
/** The bytes being saved at once: enough that neither the thread that reads nor the one that stores waits for the other. */
export const BULK_LOAD = 16 * MB
/** The load builds up from this, so that the first sessions are listed soon. */
const FIRST_LOAD = 2 * MB
const LIVE_ROOM = 3
/** How much of one source an import has in hand. */
export const RUN_BYTES = MB
const LEAST_LOAD = MB / 8
/** A large file may hold lines of many megabytes, each of which is in memory whole, so only two are read at once. */
const LARGE = { bytes: 16 * MB, atOnce: 2 }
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
  /** Its file's, once it is next. */
  size?: number
  listeners: (() => void)[]
}

/** `work` handles its own failures. */
export function createQueue(work: (job: Job) => Promise<void>): Queue {
  const waiting = new Map<string, Slot>()
  const running = new Map<string, Slot>()
  /** Keys of `waiting`, the next one last. Sorted only when it is needed, since a first import adds thousands. */
  let order: string[] | undefined
  let done = 0
  let closed = false

  const slotsThat = (matches: (job: Job) => boolean): Slot[] =>
    [...running.values(), ...waiting.values()].filter(({ job }) => matches(job))
  const priority = ({ job, hurried }: Slot): number => (hurried ? Number.MAX_SAFE_INTEGER : job.source.updatedAt)

  function reorder(): void {
    if (order) queueMicrotask(pump)
    order = undefined
  }

  function hasRoomFor(slot: Slot): boolean {
    const slots = [...running.values()]
    const load = slots.reduce((sum, each) => sum + loadOf(each), 0)
    // A live session does not wait for a long import to make room.
    const times = priority(slot) > Date.now() - LIVE_WITHIN ? LIVE_ROOM : 1
    if (isLarge(slot) && slots.filter(isLarge).length >= times * LARGE.atOnce) return false
    return load < times * Math.min(BULK_LOAD, FIRST_LOAD + done * LEAST_LOAD)
  }

  function pump(): void {
    order ??= [...waiting].sort(([, a], [, b]) => priority(a) - priority(b)).map(([key]) => key)
    for (let index = order.length - 1; index >= 0; index--) {
      const key = order[index] ?? ''
      const slot = waiting.get(key)
      if (!slot || running.has(key)) continue
      slot.size ??= sizeOf(slot.job.source)
      if (!hasRoomFor(slot)) return
      order.splice(index, 1)
      void start(key, slot)
    }
  }

  async function start(key: string, slot: Slot): Promise<void> {
    waiting.delete(key)
    running.set(key, slot)
    await work(slot.job)
    // Lets requests through, even when the work never had to wait for anything.
    await new Promise(setImmediate)
    running.delete(key)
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

function loadOf({ size = 0 }: Slot): number {
  return Math.min(Math.max(size, LEAST_LOAD), RUN_BYTES)
}

function isLarge({ size = 0 }: Slot): boolean {
  return size > LARGE.bytes
}

function sizeOf({ path }: Source): number {
  try {
    return statSync(path).size
  } catch {
    // The save itself says what is wrong with the file.
    return 0
  }
}
