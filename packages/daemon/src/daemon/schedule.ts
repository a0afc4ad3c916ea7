import { createTask } from 'node-cron'
import type { App } from '../app.ts'
import { thinSnapshots } from '../checkpoints/thinning.ts'
import { syncIfDue } from '../remote/scheduled.ts'
import { onClockJump } from './clock.ts'
import { memoryRelease } from './release-memory.ts'

interface Job {
  name: string
  cron: string
  run(): void | Promise<void>
}

function jobsOf(app: App): Job[] {
  const { capture, config, db, exclusion } = app
  return [
    {
      name: 'sweep',
      cron: '*/5 * * * * *',
      run() {
        // Reads config.toml, so that a valid edit has been seen, should the next one be a mistake.
        exclusion.isEmpty()
        capture.tick()
      },
    },
    { name: 'release memory', cron: '*/10 * * * * *', run: memoryRelease(db) },
    // Often, because a laptop is awake at no fixed hour. While config.toml is wrong, this fails and removes nothing.
    { name: 'thin snapshots', cron: '*/10 * * * *', run: () => thinSnapshots(db, config().snapshots) },
    { name: 'sync with the remote', cron: '* * * * *', run: () => syncIfDue(app) },
  ]
}

/** Starts the periodic jobs, and gives the way to stop them. */
export function schedule(app: App): () => Promise<void> {
  const tasks = jobsOf(app).map(({ name, cron, run }) => {
    const guarded = async (): Promise<void> => {
      try {
        await run()
      } catch (err) {
        app.log.error({ err, job: name }, 'a periodic job failed')
      }
    }
    // A laptop that sleeps misses runs all the time, and the next one does the same work.
    return createTask(cron, guarded, { name, noOverlap: true, suppressMissedWarning: true })
  })
  for (const task of tasks) void task.start()
  // node-cron waits for a clock that was set back to come round again, and walks through every run that one skipped.
  const unwatch = onClockJump(() => {
    for (const task of tasks) {
      void task.stop()
      void task.start()
    }
  })
  return async () => {
    unwatch()
    await Promise.all(tasks.map((task) => task.destroy()))
  }
}
