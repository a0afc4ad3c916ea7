import type { Logger } from 'pino'
import type { Session } from '../../model/session.ts'
import type { Database } from '../../system/store/database.ts'
import { groupCommit } from '../../system/store/group-commit.ts'
import { progressOf } from '../../system/store/sources.ts'
import type { Thread } from '../../system/threads/thread.ts'
import type { Admission } from './admission.ts'
import { beforePrompt } from './before-prompt.ts'
import type { Failures } from './failures.ts'
import { stopIfHistory } from './liveness.ts'
import { parseInTurns, type RunParser } from './parse-batch.ts'
import { parseOn } from './parse-thread.ts'
import { BULK_LOAD, type Job, keyOf, RUN_BYTES } from './queue.ts'
import { isOutdated, type Rebuild } from './rebuild.ts'
import { type AnnouncedResponses, isFresh, justResponded } from './responses.ts'
import { lengthOf } from './runs.ts'
import { type Saved, saveSource } from './save.ts'

/** Commits wait until the second thread is down to this many bytes, which keep it busy while they run. */
const WORK_IN_HAND = BULK_LOAD * 0.7

export interface SaverOptions {
  db: Database
  log: Logger
  admission: Admission
  failures: Failures
  responses: AnnouncedResponses
  signal: AbortSignal
  rebuild: Rebuild
  /** Whether there is enough to save to be worth a second thread. */
  isImporting(): boolean
  thread: Thread
  checkpoint(session: Session | undefined, kind: 'prompt' | 'response'): void
  onSessionSeen(session: Session): void
}

/** Does one job of the queue: saves the source and acts on what it shows. A failure is noted, never thrown. */
export function createSaver(options: SaverOptions): (job: Job) => Promise<Saved | undefined> {
  const { db, log, admission, failures, responses, signal, isImporting, checkpoint, onSessionSeen } = options
  let parsing = 0
  const commit = groupCommit(db, () => parsing > WORK_IN_HAND)
  const inThread = parseOn(options.thread, (err) => log.warn({ err }, 'the import goes on without its second thread'))
  const parser: RunParser = (agent, readerState, batches) => {
    if (!isImporting()) return parseInTurns(agent, readerState, batches)
    const bytes = lengthOf(batches)
    parsing += bytes
    return inThread(agent, readerState, batches).finally(() => {
      parsing -= bytes
    })
  }
  const inBulk = { parser, commit, runBytes: () => (isImporting() ? RUN_BYTES : 0) }

  async function save(job: Job): Promise<Saved | undefined> {
    const { agent, source } = job
    const name = { agent: agent.name, nativeId: source.nativeId }
    const before = progressOf(db, name.agent, name.nativeId)
    if (isOutdated(agent, before)) await options.rebuild(name)
    if (!(await admission.screen(job))) return undefined
    // A live session's news does not queue behind an import.
    const isNews = before?.caughtUp && isFresh(source.updatedAt)
    return saveSource(db, agent, source, {
      signal,
      admits: (changes) => admission.admits(job, changes),
      onCaughtUp: (session) => stopIfHistory(db, session),
      ...(!isNews && inBulk),
    })
  }

  function follow(saved: Saved): void {
    const { session, response } = saved
    onSessionSeen(session)
    if (response && justResponded(saved)) {
      responses.cancel(session)
      checkpoint({ ...session, head: response.head }, 'response')
    }
    if (session.status === 'running') checkpoint(beforePrompt(db, session), 'prompt')
  }

  return async (job) => {
    const key = keyOf(job.agent.name, job.source.nativeId)
    const where = { agent: job.agent.name, path: job.source.path }
    try {
      const saved = await save(job)
      if (saved) follow(saved)
      failures.note(key, where)
      return saved
    } catch (error) {
      failures.note(key, where, error)
      return undefined
    }
  }
}
