import { once } from 'node:events'
import { type JobName, type JobNeeds, jobs } from '../api/jobs.ts'
import { toFailure } from '../api/operations/failure.ts'
import { createExclusion } from '../system/exclusion.ts'
import { joinDatabase } from '../system/store/database.ts'
import { mayBeGarbledValue } from '../system/store/faults.ts'
import { receivingPromises } from '../system/threads/promised.ts'
import { serve } from '../system/threads/serve.ts'
import { announceChildren } from './children.ts'
import type { JobNews, JobRequest, LockMode } from './job-runner.ts'

const PROGRESS_EVERY = 100

announceChildren()
serve(async ({ name, input, home, env, config }: JobRequest, port) => {
  const tell = (news: JobNews): void => port.postMessage({ news })
  let toldAt = 0

  function progress(done: number, total?: number): void {
    if (performance.now() - toldAt < PROGRESS_EVERY) return
    toldAt = performance.now()
    tell({ type: 'progress', done, total })
  }

  /** The lock is the request thread's, since that is where the other writers wait. */
  async function locked<T>(mode: LockMode, work: () => T | Promise<T>): Promise<T> {
    tell({ type: 'lock', mode })
    await once(port, 'message')
    try {
      return await work()
    } finally {
      tell({ type: 'unlock' })
    }
  }

  const own = joinDatabase(home.database, () => tell({ type: 'damage' }))
  const needs: JobNeeds = {
    db: {
      ...own,
      lock: {
        ...own.lock,
        exclusive: (work) => locked('exclusive', work),
        shared: (work) => locked('shared', work),
        lull: () => locked('lull', () => {}),
      },
    },
    home,
    env,
    log: { warn: (...args: unknown[]) => tell({ type: 'warning', args }) },
    config: () => config,
    exclusion: createExclusion(() => config.capture.exclude, env),
    progress,
  }
  const byName: Record<JobName, { run(needs: JobNeeds, input: unknown): unknown }['run']> = jobs
  try {
    return await byName[name](needs, receivingPromises(input))
  } catch (error) {
    if (mayBeGarbledValue(error)) tell({ type: 'damage' })
    // Here, while the error still has its class and its code.
    const failure = toFailure(error)
    throw failure.code === 'INTERNAL' ? error : failure
  } finally {
    own.connection.close()
  }
})
