import { HandshakeError } from '@handshake/core/errors'
import { callOperation } from '../api/operations/call.ts'
import type { ApiNeeds } from '../api/operations/index.ts'
import { isCompactionDue } from '../features/storage/compact.ts'
import { createUpkeep } from '../features/storage/upkeep.ts'
import { savedRemote } from '../system/store/remote.ts'
import { memoryRelease } from './release-memory.ts'

const TICK = 5000
const MINUTE = 60_000
/** A daemon that has just been started is about to be used. */
const SETTLING = 10 * MINUTE

type Chore = () => void | Promise<void>

/** Starts the periodic jobs, and gives the way to stop them. They share one timer, since waking is much of what idling costs. */
export function schedule(needs: ApiNeeds): () => void {
  const { capture, config, db, exclusion, jobs, log } = needs
  const upkeep = createUpkeep(db, (request) => jobs.run('prune', request))

  /** One run at a time. */
  function guarded(name: string, job: Chore): Chore {
    let isRunning = false
    return async () => {
      if (isRunning) return
      isRunning = true
      try {
        await job()
      } catch (err) {
        log.error({ err, job: name }, 'a periodic job failed')
      } finally {
        isRunning = false
      }
    }
  }

  function sweep(): Promise<void> {
    // Reads config.toml, so that a valid edit has been seen, should the next one be a mistake.
    exclusion.isEmpty()
    return db.lock.whenFree(capture.tick)
  }

  function watchBound(): Promise<void> | undefined {
    try {
      return upkeep.watchBound(config().snapshots)
    } catch (error) {
      // While config.toml is wrong the bound is not known. Thinning logs that.
      if (error instanceof HandshakeError) return undefined
      throw error
    }
  }

  async function compactIfDue(): Promise<void> {
    const isAtRest = performance.now() > SETTLING && capture.progress().total === 0
    if (isAtRest && isCompactionDue(db)) await jobs.run('compact', null)
  }

  async function syncIfDue(): Promise<void> {
    const minutes = config().remote.every_minutes
    if (minutes === 0 || Math.floor(Date.now() / MINUTE) % minutes !== 0 || !savedRemote(db)) return
    // Pulling comes first, so that it goes on while the remote refuses pushes.
    for (const name of ['pull', 'push'] as const) {
      const { failures } = await callOperation(needs, name, {})
      if (failures.length > 0) log.warn({ failures: failures.length }, 'a scheduled sync left something out')
    }
  }

  const chores = [
    guarded('sweep', sweep),
    guarded('bound snapshots', watchBound),
    guarded('release memory', every(2 * TICK, memoryRelease(db))),
    // Often, because a laptop is awake at no fixed hour. While config.toml is wrong, this fails and removes nothing.
    guarded(
      'thin snapshots',
      every(10 * MINUTE, () => upkeep.thin(config().snapshots)),
    ),
    guarded('compact', every(10 * MINUTE, compactIfDue)),
    guarded('sync with the remote', every(MINUTE, syncIfDue)),
  ]
  const timer = setInterval(() => {
    for (const chore of chores) void chore()
  }, TICK)
  return () => clearInterval(timer)
}

/** Runs a job when the time of day has entered another period: once, however long the machine slept or the clock jumped. */
function every(period: number, job: Chore): Chore {
  const current = (): number => Math.floor(Date.now() / period)
  let last = current()
  return () => {
    if (current() === last) return undefined
    last = current()
    return job()
  }
}
