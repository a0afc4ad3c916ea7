import { setTimeout as delay } from 'node:timers/promises'
import type { Agent, Source } from '../agents/agent.ts'
import { agents, findAgent } from '../agents/index.ts'
import type { App } from '../app.ts'
import type { Session } from '../model/session.ts'
import { sessionById } from '../store/sessions.ts'
import { progressOf, recentSources } from '../store/sources.ts'
import { type Failure, trackFailures } from './failures.ts'
import { applyHint, stopSilentSessions } from './liveness.ts'
import { createQueue, type ImportProgress, type Job } from './queue.ts'
import { announcedResponses, isFresh, justResponded } from './responses.ts'
import { isUnsaved, saveSource } from './save.ts'
import { drainSpool } from './spool.ts'
import { createSweep } from './sweep.ts'
import { createWatcher, type Watcher } from './watcher.ts'

const WATCHED_SESSIONS = 16
const WARM_UP = 500

/** Keeps the store level with the agents' own. Hooks, watcher and sweep all mean "look at this source now". */
export interface Capture {
  hook(agent: Agent, payload: unknown, time: number): void
  /** Resolves once everything on disk is saved. */
  sync(): Promise<void>
  /** Saves one session's news ahead of everything else. */
  refresh(session: Pick<Session, 'agent' | 'nativeId'>): Promise<void>
  /** Resolves once the sources found so far that changed at or after this time are saved. */
  savedSince(time: number): Promise<void>
  /** Resolves when a daemon that has just started has caught up, or has had long enough for a first screenful. */
  warmedUp: Promise<unknown>
  /** One slice of the sweep, and other periodic care. */
  tick(): void
  progress(): ImportProgress
  waiting(agent: string): number
  failures(): Failure[]
  close(): Promise<void>
}

export function startCapture({ db, env, home, log, recorder }: Omit<App, 'capture'>): Capture {
  const stopping = new AbortController()
  const failures = trackFailures(log)
  const queue = createQueue(save)
  const watchers = new Map(agents.map((agent) => [agent, watch(agent)]))
  const needsSaving = ({ agent, source }: Job): boolean =>
    isUnsaved(source, progressOf(db, agent.name, source.nativeId))
  const sweep = createSweep({ agents, env, onListed: noteStore }, needsSaving)
  const responses = announcedResponses(async (session) => {
    await refresh(session)
    checkpoint(sessionById(db, session.id))
  })

  async function save(job: Job): Promise<void> {
    const { agent, source } = job
    const key = `${agent.name}/${source.nativeId}`
    try {
      const saved = await saveSource(db, agent, source, stopping.signal)
      failures.note(key, { agent: agent.name, path: source.path })
      if (!saved) return
      if (justResponded(saved, job)) {
        responses.cancel(saved.session)
        checkpoint(saved.session)
      }
      if (isFresh(source.updatedAt)) watchers.get(agent)?.refresh()
      else stopSilentSessions(db)
    } catch (error) {
      failures.note(key, { agent: agent.name, path: source.path }, error)
    }
  }

  function checkpoint(session: Session | undefined): void {
    if (!session?.head || session.parentNativeId) return
    recorder.record(session, 'response').catch((err) => log.error({ err, session: session.id }, 'could not checkpoint'))
  }

  function noteStore(agent: Agent, error?: unknown): void {
    const [path = home.root] = agent.transcripts.folders(env, [])
    failures.note(agent.name, { agent: agent.name, path }, error)
  }

  /** Queues whichever of an agent's sources have news. */
  function look(agent: Agent, find: () => (Source | undefined)[]): void {
    try {
      for (const source of find()) if (source && needsSaving({ agent, source })) queue.add({ agent, source })
    } catch (error) {
      noteStore(agent, error)
    }
  }

  function watch(agent: Agent): Watcher {
    return createWatcher({
      wanted() {
        const recent = recentSources(db, agent.name, WATCHED_SESSIONS)
        return { files: [...new Set(recent.map(({ path }) => path))], folders: agent.transcripts.folders(env, recent) }
      },
      onChange: (path) => look(agent, () => agent.transcripts.at(env, path)),
      onError: (err) => log.warn({ err, agent: agent.name }, 'could not watch; hooks and the sweep still save'),
    })
  }

  async function refresh({ agent: name, nativeId }: Pick<Session, 'agent' | 'nativeId'>, path?: string): Promise<void> {
    const agent = findAgent(name)
    if (!agent) return
    look(agent, () => [agent.transcripts.find(env, nativeId, path ?? progressOf(db, name, nativeId)?.source.path)])
    await queue.finished((job) => job.agent === agent && job.source.nativeId === nativeId, true)
  }

  function hook(agent: Agent, payload: unknown, time: number): void {
    const hint = agent.hint(payload)
    if (!hint) return
    const session = applyHint(db, agent.name, hint, time)
    if (hint.event === 'response' && isFresh(time)) responses.expect(session)
    void refresh(session, hint.path)
  }

  function takeSpool(): void {
    drainSpool(home.spool, ({ agent: name, payload, time }) => {
      const agent = findAgent(name)
      if (agent) hook(agent, payload, time)
    })
  }

  async function sweepAll(): Promise<void> {
    takeSpool()
    for (const job of await sweep.all()) queue.add(job)
  }

  const firstSweep = sweepAll().catch((err) => log.error({ err }, 'could not sweep'))
  const savedSince = (time: number): Promise<void> =>
    firstSweep.then(() => queue.finished(({ source }) => source.updatedAt >= time))

  return {
    hook,
    refresh,
    savedSince,
    warmedUp: Promise.race([savedSince(0), delay(WARM_UP)]),
    async sync() {
      await sweepAll()
      await queue.finished(() => true)
      await responses.flush()
      await recorder.settled()
    },
    tick() {
      takeSpool()
      for (const job of sweep.slice()) queue.add(job)
      stopSilentSessions(db)
    },
    progress: queue.progress,
    waiting: (name) => queue.count(({ agent }) => agent.name === name),
    failures: failures.list,
    async close() {
      await Promise.all([...watchers.values()].map((watcher) => watcher.close()))
      await responses.flush()
      stopping.abort()
      await Promise.all([firstSweep, queue.close()])
      await recorder.settled()
    },
  }
}
