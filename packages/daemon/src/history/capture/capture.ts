import { existsSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import type { Environment } from '@handshake/core/environment'
import type { Home } from '@handshake/core/home'
import type { Logger } from 'pino'
import type { Session, SessionName } from '../../model/session.ts'
import type { Stall } from '../../model/stall.ts'
import type { Agent, Source } from '../../system/agents/agent.ts'
import { agents } from '../../system/agents/index.ts'
import { rememberedEnvironment } from '../../system/environment.ts'
import type { Exclusion } from '../../system/exclusion.ts'
import type { Database } from '../../system/store/database.ts'
import { listSessions } from '../../system/store/session-queries.ts'
import { sessionById } from '../../system/store/sessions.ts'
import { countOutdated, outdatedSources, progressOf, recentSources } from '../../system/store/sources.ts'
import type { Recorder } from '../checkpoints/recorder.ts'
import { reviewLaneStarts } from '../lanes/beginning.ts'
import { createAdmission } from './admission.ts'
import { openBell } from './bell.ts'
import { type Failure, trackFailures } from './failures.ts'
import { type Hook, receiveHooks } from './hooks.ts'
import { stopDeadSessions } from './liveness.ts'
import { createParseThread } from './parse-thread.ts'
import { watchPresence } from './presence.ts'
import { createQueue, type ImportProgress, type Job } from './queue.ts'
import { isOutdated, type Rebuild } from './rebuild.ts'
import { announcedResponses, hasMovedOn, isFresh, justFinished } from './responses.ts'
import { isUnsaved } from './save.ts'
import { createSaver } from './saver.ts'
import { hookInbox } from './spool.ts'
import { findStalls } from './stalls.ts'
import { type AgentStore, agentStores } from './stores.ts'
import { createSurvey } from './survey.ts'
import { createSweep } from './sweep.ts'
import { createWatcher, type Watched, type Watcher } from './watcher.ts'

const WATCHED_SESSIONS = 16
const A_MOMENT = 500
/** Long enough to sweep a few thousand sources. Hooks and the watcher speak for the likeliest of the rest. */
const A_GLANCE = 120
const A_SCREENFUL = 15
/** More sources than this, queued without a break, are an import. */
const AN_IMPORT = 50

/** Keeps the store level with the agents' own. Hooks, watcher and sweep all mean "look at this source now". */
export interface Capture {
  /** Gives false for a hook that has stopped waiting for an answer. */
  hook(...hook: Parameters<Hook>): Promise<boolean>
  /** Resolves once everything on disk is saved. */
  sync(): Promise<void>
  /** Saves one session's news ahead of everything else. */
  refresh(session: SessionName, path?: string): Promise<void>
  /** Resolves once the sources found so far that changed at or after this time are saved. */
  savedSince(time: number): Promise<void>
  /** Waits a moment for what a reader would miss: the first screenful of an import, and sessions being refreshed. */
  current(): Promise<unknown>
  /** One slice of the sweep, and other periodic care. */
  tick(): void
  progress(): ImportProgress
  waiting(agent: string): number
  /** How many sessions are still to be derived again. */
  outdated(): number
  failures(): Failure[]
  /** The agents that are in use while they are not being saved. */
  stalls(): Stall[]
  /** The file or table in which an agent was last seen to keep conversations that are not read. */
  strayOf(agent: string): string | undefined
  close(): Promise<void>
}

export interface CaptureOptions {
  db: Database
  env: Environment
  exclusion: Exclusion
  home: Home
  log: Logger
  recorder: Recorder
  rebuild: Rebuild
  /** Called whenever a hook or a save shows a session. A hook gives the time when it was fired. */
  onSessionSeen?(session: Session, time?: number): void
  /** Called when a hook ends a turn, whichever way it came. */
  onTurnEnded?(session: SessionName): void
  onFailure?(error: unknown): void
}

export function startCapture(options: CaptureOptions): Capture {
  const { db, env, exclusion, home, log, recorder, rebuild, onSessionSeen = () => {}, onFailure } = options
  const stores = agentStores(env, rememberedEnvironment(home))
  let isBlind = false
  const stopping = new AbortController()
  const failures = trackFailures(log, onFailure)
  const admission = createAdmission({ db, exclusion, find })
  const thread = createParseThread()
  const queue = createQueue(work)
  const presence = watchPresence(stores, { watch, onArrival: () => void logged(sweepAll()), onError: cannotWatch })
  const known = { all: stores, present: presence.present }
  const sweep = createSweep(known, needsSaving, noteStore)
  const survey = createSurvey(db, home, log, known)
  const responses = announcedResponses(async (session, firedAt) => {
    await refresh(session)
    const current = sessionById(db, session.id)
    if (current && !hasMovedOn(current, firedAt)) checkpoint(current, 'response')
  })
  const common = { db, log, admission, responses, checkpoint, onSessionSeen }
  const save = createSaver({ ...common, failures, signal: stopping.signal, rebuild, isImporting, thread })
  const hook = receiveHooks({ ...common, exclusion, refresh, survey: survey.run, onTurnEnded: options.onTurnEnded })
  const spoolFailed = (err: unknown): void => log.error({ err }, 'could not take the spooled hooks')
  const inbox = hookInbox(home, hook, spoolFailed)
  const drain = (): void => void db.lock.whenFree(inbox.drain)
  const wanted = (): Watched => ({ files: [], folders: [home.spool] })
  const spoolWatcher = createWatcher({ wanted, onChange: drain, onError: spoolFailed })
  const closeBell = openBell(home, env, drain, (err) => log.warn({ err }, 'hooks will be slower, since each is posted'))

  function find(agent: Agent, nativeId: string): Source | undefined {
    return stores
      .filter((store) => store.agent === agent)
      .map((store) => agent.transcripts.find(store.env, nativeId))
      .find(Boolean)
  }

  function isImporting(): boolean {
    return queue.progress().total > AN_IMPORT
  }

  function needsSaving({ agent, source }: Job): boolean {
    try {
      return isUnsaved(source, progressOf(db, agent.name, source.nativeId)) && !admission.passesOver({ agent, source })
    } catch {
      // Its save will fail too, and be noted against this source alone.
      return true
    }
  }

  async function work(job: Job): Promise<void> {
    if ((await save(job)) && isFresh(job.source.updatedAt)) presence.refresh()
  }

  function cannotWatch(err: unknown, agent?: string): void {
    isBlind = true
    log.warn({ err, agent }, 'could not watch; hooks and the sweep still save')
  }

  function checkpoint(session: Session | undefined, kind: 'prompt' | 'response'): void {
    if (!session || session.parentNativeId || (kind === 'response' && session.head === null)) return
    if (admission.refuses(session.agent, session.nativeId) || exclusion.covers(session.cwd)) return
    recorder.record(session, kind).catch((err) => log.error({ err, session: session.id }, 'could not checkpoint'))
  }

  function noteStore(store: AgentStore, error?: unknown): void {
    const { agent, env } = store
    const folders = error === undefined ? [] : agent.transcripts.folders(env, [])
    const path = folders.find(existsSync) ?? home.root
    failures.note(`store ${stores.indexOf(store)}`, { agent: agent.name, path }, error)
  }

  /** Queues whichever of an agent's sources have news. */
  function look(store: AgentStore, sources: () => (Source | undefined)[]): void {
    const { agent } = store
    try {
      for (const source of sources()) if (source && needsSaving({ agent, source })) queue.add({ agent, source })
    } catch (error) {
      noteStore(store, error)
    }
  }

  function watch(store: AgentStore): Watcher {
    const { agent, env } = store
    return createWatcher({
      wanted() {
        const recent = recentSources(db, agent.name, WATCHED_SESSIONS)
        return { files: [...new Set(recent.map(({ path }) => path))], folders: agent.transcripts.folders(env, recent) }
      },
      onChange: (path) => look(store, () => agent.transcripts.at(env, path)),
      onError: (err) => cannotWatch(err, agent.name),
    })
  }

  async function refresh({ agent: name, nativeId }: SessionName, path?: string): Promise<void> {
    const progress = progressOf(db, name, nativeId)
    const lastSeen = path ?? progress?.source.path
    for (const store of stores.filter(({ agent }) => agent.name === name)) {
      if (isOutdated(store.agent, progress)) queue.add({ agent: store.agent, source: progress.source })
      look(store, () => [store.agent.transcripts.find(store.env, nativeId, lastSeen)])
    }
    await queue.finished(({ agent, source }) => agent.name === name && source.nativeId === nativeId, true)
  }

  async function sweepAll(): Promise<void> {
    await db.lock.whenFree(inbox.drain)
    // The thread loads while the rest is swept.
    const unsaved = await sweep.all((found) => found > AN_IMPORT && thread.warmUp())
    for (const { agent } of stores) {
      for (const source of outdatedSources(db, agent.name, agent.readerVersion)) queue.add({ agent, source })
    }
    for (const job of unsaved) queue.add(job)
  }

  /** What follows a save, in case the last daemon died in between. */
  async function takeOver(): Promise<void> {
    for (const session of justFinished(db)) checkpoint(session, 'response')
    stopDeadSessions(db)
  }

  /** The first screenful of whatever the start finds. With a history to show, it does not wait out a long sweep. */
  async function warmUp(): Promise<void> {
    const hasHistory = listSessions(db, { limit: 1 }).length > 0
    await (hasHistory ? Promise.race([firstSweep, delay(A_GLANCE)]) : firstSweep)
    await queue.finishedSome(A_SCREENFUL)
  }

  // A failure here must not end the daemon: if the database is damaged, it takes a running one to recover it.
  const logged = (step: Promise<void>): Promise<void> => step.catch((err) => log.error({ err }, 'could not catch up'))
  void logged(takeOver())
  const firstSweep = logged(sweepAll())
  const savedSince = (time: number): Promise<void> =>
    firstSweep.then(() => queue.finished(({ source }) => source.updatedAt >= time))
  // The sessions worth watching are known only once the history is in.
  void savedSince(0).then(presence.refresh).then(survey.run)
  let outdated: number | undefined
  const warmedUp = Promise.race([logged(warmUp()), delay(A_MOMENT)])

  return {
    hook: (...posted) => db.lock.whenFree(() => inbox.post(...posted)),
    refresh(session, path) {
      drain()
      return refresh(session, path)
    },
    savedSince,
    current() {
      drain()
      return Promise.race([Promise.all([warmedUp, queue.finishedHurried()]), delay(A_MOMENT)])
    },
    async sync() {
      presence.refresh()
      await sweepAll()
      await queue.finished(() => true)
      await responses.flush()
      await Promise.all([recorder.settled(), survey.run()])
    },
    tick() {
      drain()
      for (const job of sweep.slice(isBlind)) queue.add(job)
      stopDeadSessions(db)
      reviewLaneStarts(db)
      survey.runIfDue()
    },
    progress: queue.progress,
    waiting: (name) => queue.count(({ agent }) => agent.name === name),
    outdated() {
      // Only an upgrade or a recovery outdates a session, and a start follows both.
      if (outdated !== 0) outdated = countOutdated(db, agents)
      return outdated
    },
    failures: failures.list,
    stalls: () => findStalls(db, failures),
    strayOf: survey.strayOf,
    async close() {
      closeBell()
      await Promise.all([presence.close(), spoolWatcher.close()])
      await responses.flush()
      stopping.abort()
      await Promise.all([firstSweep, queue.close(), survey.close()])
      await recorder.settled()
    },
  }
}
