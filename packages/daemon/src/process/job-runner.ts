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
import { createWriteLock } from '../system/store/write-lock.ts'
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

/** Gives each job a thread of its own, so that a restore never waits for a push. They take turns to write. */
export function createJobRunner(options: JobRunnerOptions): JobRunner & { close(): Promise<unknown> } {
  const { db, home, env, log, config, onDamage } = options
  const threads: Thread[] = []
  const running = new Set<Omit<RunningJob, 'seconds'> & { startedAt: number }>()
  const turns = createWriteLock()
  /** Two of a kind at once would each make the same room. */
  const prunings = createWriteLock()
  const compactions = createWriteLock()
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

  /** A session that was erased under a restore or an export would come out cut short, and after its forget had answered. */
  function inTurn<T>(name: JobName, work: () => Promise<T>): Promise<T> {
    if (name === 'prune') return prunings.exclusive(work)
    if (name === 'compact') return compactions.exclusive(work)
    if (name === 'forget') return turns.exclusive(work)
    return name === 'restore' || name === 'export' ? turns.shared(work) : work()
  }

  async function run<Result>(name: JobName, input: unknown, extra?: Environment): Promise<Result> {
    if (closed) throw stopping()
    const job = { name, startedAt: performance.now() }
    const request: JobRequest = { name, input, home, env: { ...env, ...extra }, config: config() }
    let unlock: (() => void) | undefined
    function listen(news: JobNews, port: MessagePort): void {
      if (news.type === 'progress') Object.assign(job, { done: news.done, total: news.total })
      if (news.type === 'warning') Reflect.apply(log.warn, log, news.args)
      if (news.type === 'damage') onDamage()
      if (news.type === 'lock') unlock = lockFor(port, news.mode)
      if (news.type === 'unlock') unlock?.()
    }
    running.add(job)
    try {
      return await freeThread().call(request, { listen })
    } finally {
      unlock?.()
      running.delete(job)
    }
  }

  return {
    run: (name, input, extra) => inTurn(name, () => run(name, input, extra)),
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
