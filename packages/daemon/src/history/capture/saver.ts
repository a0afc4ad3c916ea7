import { packageFile } from '@handshake/core/build'
import type { Logger } from 'pino'
import type { Session } from '../../model/session.ts'
import type { Database } from '../../system/store/database.ts'
import { groupCommit } from '../../system/store/group-commit.ts'
import { sessionById } from '../../system/store/sessions.ts'
import { progressOf } from '../../system/store/sources.ts'
import { createThread } from '../../system/threads/thread.ts'
import { tightHeap } from '../../system/threads/tight-heap.ts'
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
const WORK_IN_HAND = BULK_LOAD * 0.6
/** Room for the garbage of a whole batch. */
const YOUNG_HEAP_MB = 24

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
  checkpoint(session: Session | undefined, kind: 'prompt' | 'response'): void
  onSessionSeen(session: Session): void
}

/** Does one job of the queue: saves the source and acts on what it shows. A failure is noted, never thrown. */
export function createSaver(options: SaverOptions): (job: Job, makeRoom: () => void) => Promise<Saved | undefined> {
  const { db, log, admission, failures, responses, signal, isImporting, checkpoint, onSessionSeen } = options
  let parsing = 0
  const commit = groupCommit(db, () => parsing > WORK_IN_HAND)
  const inThread = parseOn(createThread(packageFile('dist', 'parse.cjs'), YOUNG_HEAP_MB), (err) =>
    log.warn({ err }, 'the import goes on without its second thread'),
  )
  const tighten = tightHeap()
  const parser: RunParser = (agent, readerState, batches) => {
    if (!isImporting()) return parseInTurns(agent, readerState, batches)
    const bytes = lengthOf(batches)
    parsing += bytes
    tighten()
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
      ...(!isNews && inBulk),
    })
  }

  async function follow(saved: Saved): Promise<void> {
    const { session, response } = saved
    onSessionSeen(session)
    if (response && justResponded(saved)) {
      responses.cancel(session)
      checkpoint({ ...session, head: response.head }, 'response')
    }
    if (session.status === 'running') checkpoint(beforePrompt(db, session), 'prompt')
    await commit(() => {
      const current = sessionById(db, session.id)
      if (current) stopIfHistory(db, current)
    })
  }

  return async (job, makeRoom) => {
    const key = keyOf(job.agent.name, job.source.nativeId)
    const where = { agent: job.agent.name, path: job.source.path }
    try {
      const saved = await save(job)
      makeRoom()
      if (saved) await follow(saved)
      failures.note(key, where)
      return saved
    } catch (error) {
      failures.note(key, where, error)
      return undefined
    }
  }
}
