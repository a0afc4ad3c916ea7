import { HandshakeError } from '@handshake/core/errors'
import { createTask, type ScheduledTask } from 'node-cron'
import { callOperation } from '../api/operations/call.ts'
import type { ApiNeeds } from '../api/operations/index.ts'
import { isCompactionDue } from '../features/storage/compact.ts'
import { createUpkeep } from '../features/storage/upkeep.ts'
import { savedRemote } from '../system/store/remote.ts'
import { onClockJump } from './clock.ts'
import { memoryRelease } from './release-memory.ts'

const SWEEP_EVERY = 5000
const RELEASE_EVERY = 10_000
/** A daemon that has just been started is about to be used. */
const SETTLING = 600_000

type Chore = () => void | Promise<void>

/** Starts the periodic jobs, and gives the way to stop them. */
export function schedule(needs: ApiNeeds): () => Promise<void> {
  const { capture, config, db, exclusion, jobs, log } = needs
  const upkeep = createUpkeep(db, (request) => jobs.run('prune', request))

  const guarded = (name: string, job: Chore) => async (): Promise<void> => {
    try {
      await job()
    } catch (err) {
      log.error({ err, job: name }, 'a periodic job failed')
    }
  }
  // A laptop that sleeps misses runs all the time, and the next one does the same work.
  const task = (name: string, cron: string, job: Chore): ScheduledTask =>
    createTask(cron, guarded(name, job), { name, noOverlap: true, suppressMissedWarning: true })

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
    if (minutes === 0 || Math.floor(Date.now() / 60_000) % minutes !== 0 || !savedRemote(db)) return
    // Pulling comes first, so that it goes on while the remote refuses pushes.
    for (const name of ['pull', 'push'] as const) {
      const { failures } = await callOperation(needs, name, {})
      if (failures.length > 0) log.warn({ failures: failures.length }, 'a scheduled sync left something out')
    }
  }

  // On waking, node-cron walks through every run that it slept through. For these, that is seconds for each day.
  const timers = [
    setInterval(guarded('sweep', sweep), SWEEP_EVERY),
    setInterval(guarded('bound snapshots', watchBound), SWEEP_EVERY),
    setInterval(guarded('release memory', memoryRelease(db)), RELEASE_EVERY),
  ]
  const tasks = [
    // Often, because a laptop is awake at no fixed hour. While config.toml is wrong, this fails and removes nothing.
    task('thin snapshots', '*/10 * * * *', () => upkeep.thin(config().snapshots)),
    task('compact', '*/10 * * * *', compactIfDue),
    task('sync with the remote', '* * * * *', syncIfDue),
  ]
  for (const each of tasks) void each.start()
  // node-cron waits for a clock that was set back to come round again.
  const unwatch = onClockJump(() => {
    for (const each of tasks) {
      void each.stop()
      void each.start()
    }
  })
  return async () => {
    unwatch()
    for (const timer of timers) clearInterval(timer)
    await Promise.all(tasks.map((each) => each.destroy()))
  }
}
