import { once } from 'node:events'
import type { MessagePort } from 'node:worker_threads'
import { packageFile } from '@handshake/core/build'
import type { Environment } from '@handshake/core/environment'
import { whileBusy } from '@handshake/core/holder'
import type { Home } from '@handshake/core/home'
import type { Logger } from 'pino'
import type { JobName, JobRunner, RunningJob } from '../api/jobs.ts'
import type { Config } from '../model/config/config.ts'
import { type Database, WAIT_FOR_JOB, waitingUpTo } from '../system/store/database.ts'
import { createWriteLock, type WriteLock } from '../system/store/write-lock.ts'
import { sendingPromises } from '../system/threads/promised.ts'
import { createThread, stopping, type Thread } from '../system/threads/thread.ts'

export interface JobRequest {
  name: JobName
  input: unknown
  home: Home
  env: Environment
  config: Config
}

export type LockMode = 'shared' | 'exclusive' | 'lull'

/** What a job tells the request thread. Only `lock` is answered, once the job may write. */
export type JobNews =
  | { type: 'lock'; mode: LockMode }
  | { type: 'unlock' | 'damage' }
  | { type: 'progress'; done: number; total?: number }
  | { type: 'warning'; args: unknown[] }

export interface JobRunnerOptions {
  db: Database
  home: Home
  env: Environment
  log: Logger
  config(): Config
  onDamage(): void
}

type Job = Omit<RunningJob, 'seconds'> & { startedAt: number }

/** The jobs that wait for others, and the job at whose lock they do. */
const TURNS: Partial<Record<JobName, { at: JobName; mode: 'shared' | 'exclusive' }>> = {
  // A session that was erased under a restore or an export would come out cut short, and after its forget had answered.
  forget: { at: 'forget', mode: 'exclusive' },
  restore: { at: 'forget', mode: 'shared' },
  export: { at: 'forget', mode: 'shared' },
  // Two of a kind at once would each make the same room.
  prune: { at: 'prune', mode: 'exclusive' },
  compact: { at: 'compact', mode: 'exclusive' },
}

/** Gives each job a thread of its own, so that a restore never waits for a push. They take turns to write. */
export function createJobRunner(options: JobRunnerOptions): JobRunner & { close(): Promise<unknown> } {
  const { db, home, env, log, config, onDamage } = options
  const threads: Thread[] = []
  const running = new Set<Job>()
  const turns = new Map<JobName, WriteLock>()
  let closed = false

  function freeThread(): Thread {
    const thread = threads.find((each) => !each.isBusy()) ?? createThread(packageFile('bin', 'job.js'))
    if (!threads.includes(thread)) threads.push(thread)
    return thread
  }

  /** Takes the write lock for a job, and gives the way to release it. */
  function lockFor(port: MessagePort, mode: LockMode): () => void {
    const released = new AbortController()
    const untilReleased = once(released.signal, 'abort')
    function grant(): Promise<unknown> {
      port.postMessage('granted')
      return untilReleased
    }
    if (mode === 'lull') void db.lock.lull().then(grant)
    else if (mode === 'shared') void db.lock.shared(grant)
    // During a long write, one that does not ask the lock waits for the job, rather than fail.
    else void db.lock.exclusive(() => whileBusy(home, () => waitingUpTo(db, WAIT_FOR_JOB, grant)))
    return () => released.abort()
  }

  /** Waits for a job's turn, and lists it while it runs. */
  function asJob<Result>(name: JobName, work: (job: Job) => Promise<Result>): Promise<Result> {
    async function listed(): Promise<Result> {
      if (closed) throw stopping()
      const job = { name, startedAt: performance.now() }
      running.add(job)
      try {
        return await work(job)
      } finally {
        running.delete(job)
      }
    }
    const { at, mode } = TURNS[name] ?? { at: name, mode: 'shared' }
    const lock = turns.get(at) ?? createWriteLock()
    turns.set(at, lock)
    return lock[mode](listed)
  }

  async function onThread<Result>(job: Job, given: unknown, extra?: Environment): Promise<Result> {
    const { value: input, ports } = sendingPromises(given)
    const request: JobRequest = { name: job.name, input, home, env: { ...env, ...extra }, config: config() }
    let unlock: (() => void) | undefined
    function listen(news: JobNews, port: MessagePort): void {
      if (news.type === 'progress') Object.assign(job, { done: news.done, total: news.total })
      if (news.type === 'warning') Reflect.apply(log.warn, log, news.args)
      if (news.type === 'damage') onDamage()
      if (news.type === 'lock') unlock = lockFor(port, news.mode)
      if (news.type === 'unlock') unlock?.()
    }
    try {
      return await freeThread().call(request, { listen, transfer: ports })
    } finally {
      unlock?.()
    }
  }

  return {
    run: (name, input, extra) => asJob(name, (job) => onThread(job, input, extra)),
    runHere: (name, work) => asJob(name, () => work(config)),
    running: () =>
      Array.from(running, ({ startedAt, ...job }) => ({
        ...job,
        seconds: Math.floor((performance.now() - startedAt) / 1000),
      })),
    warmUp() {
      if (!closed) freeThread().warmUp()
    },
    close() {
      closed = true
      return Promise.all(threads.map((thread) => thread.end()))
    },
  }
}
