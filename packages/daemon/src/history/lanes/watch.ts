import { setTimeout as delay } from 'node:timers/promises'
import type { Environment } from '@handshake/core/environment'
import { codeOf } from '@handshake/core/errors'
import type { Logger } from 'pino'
import { createRepositoryQueue } from '../../system/git/queue.ts'
import type { Answers } from '../../system/git/run.ts'
import type { Database } from '../../system/store/database.ts'
import { isDismissed, latestSites, type Site } from './site.ts'
import { readWork, type Work } from './work.ts'

/** How long those who poll are given the same answer. */
const LIFE = 5000
/** How long an answer waits for git. A look that takes longer goes on, and serves a later one. */
const PATIENCE = 3000

export interface Watched extends Site {
  /** Null when nothing of it is left. Missing while git has not answered, or the project is not there. */
  work?: Work | null
}

/** Keeps what is known of the work of lanes with branches, so that asking often costs little and never fails. */
export interface LaneWatch {
  /** `fresh` looks again, however recent the last look. */
  look(fresh?: boolean, patience?: number): Promise<Watched[]>
  /** Has the next answer look again. */
  expire(): void
}

interface Entry {
  work?: Work | null
  /** The last look. */
  startedAt: number
  pending?: Promise<void>
}

export function createLaneWatch({ db, env, log }: { db: Database; env: Environment; log: Logger }): LaneWatch {
  const entries = new Map<string, Entry>()
  const queue = createRepositoryQueue()
  let expiredAt = Number.NEGATIVE_INFINITY

  function start(site: Site, entry: Entry, answers: Answers): void {
    const read = (): Promise<Work | undefined> => readWork(site, { env, answers }, entry.work ?? undefined)
    // A project may have the branches of hundreds of old lanes.
    const reading = site.directory ? read() : queue.run(site.project, read)
    entry.startedAt = performance.now()
    entry.pending = reading
      .then(
        (work) => {
          entry.work = work ?? null
        },
        (err) => {
          if (codeOf(err) === 'DIRECTORY_NOT_FOUND') entry.work = undefined
          else log.debug({ err, lane: site.lane.name }, "could not read a lane's work")
        },
      )
      .finally(() => {
        entry.pending = undefined
      })
  }

  async function watched(site: Site, fresh: boolean, patience: number, answers: Answers): Promise<Watched> {
    const entry = entries.get(site.lane.id) ?? { startedAt: Number.NEGATIVE_INFINITY }
    entries.set(site.lane.id, entry)
    const age = (): number => performance.now() - entry.startedAt
    const isDue = fresh || age() > LIFE || entry.startedAt <= expiredAt
    if (isDue && !entry.pending) start(site, entry, answers)
    // One that is under way may have missed the caller's last change, and is repeated once it has ended.
    else if (isDue && age() < patience) {
      await within(patience - age(), entry.pending)
      if (!entry.pending) start(site, entry, new Map())
    }
    await within(patience - age(), entry.pending)
    return { ...site, work: entry.work }
  }

  return {
    look(fresh = false, patience = PATIENCE) {
      const answers: Answers = new Map()
      const sites = latestSites(db).filter(({ lane }) => !isDismissed(db, lane))
      return Promise.all(sites.map((site) => watched(site, fresh, patience, answers)))
    },
    expire() {
      expiredAt = performance.now()
    },
  }
}

async function within(milliseconds: number, pending: Promise<void> | undefined): Promise<void> {
  if (pending && milliseconds > 0) await Promise.race([pending, delay(milliseconds, undefined, { ref: false })])
}
