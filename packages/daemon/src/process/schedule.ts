import { createTask, type ScheduledTask } from 'node-cron'
import type { PushNeeds } from '../features/remote/push.ts'
import { syncIfDue, type TurnNeeds } from '../features/remote/scheduled.ts'
import type { Capture } from '../history/capture/capture.ts'
import { thinSnapshots } from '../history/checkpoints/thinning.ts'
import { onClockJump } from './clock.ts'
import { memoryRelease } from './release-memory.ts'

const SWEEP_EVERY = 5000
const RELEASE_EVERY = 10_000

type Job = () => void | Promise<void>

/** Starts the periodic jobs, and gives the way to stop them. */
export function schedule(needs: TurnNeeds & PushNeeds & { capture: Pick<Capture, 'tick'> }): () => Promise<void> {
  const { capture, config, db, exclusion, log } = needs

  const guarded = (name: string, job: Job) => async (): Promise<void> => {
    try {
      await job()
    } catch (err) {
      log.error({ err, job: name }, 'a periodic job failed')
    }
  }
  // A laptop that sleeps misses runs all the time, and the next one does the same work.
  const task = (name: string, cron: string, job: Job): ScheduledTask =>
    createTask(cron, guarded(name, job), { name, noOverlap: true, suppressMissedWarning: true })

  function sweep(): void {
    // Reads config.toml, so that a valid edit has been seen, should the next one be a mistake.
    exclusion.isEmpty()
    capture.tick()
  }

  // On waking, node-cron walks through every run that it slept through. For these two, that is seconds for each day.
  const timers = [
    setInterval(guarded('sweep', sweep), SWEEP_EVERY),
    setInterval(guarded('release memory', memoryRelease(db)), RELEASE_EVERY),
  ]
  const tasks = [
    // Often, because a laptop is awake at no fixed hour. While config.toml is wrong, this fails and removes nothing.
    task('thin snapshots', '*/10 * * * *', () => thinSnapshots(db, config().snapshots)),
    task('sync with the remote', '* * * * *', () => syncIfDue(needs)),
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
