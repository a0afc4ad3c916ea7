import { mkdirSync, rmSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { build } from '@handshake/core/build'
import type { DaemonRecord } from '@handshake/core/daemon-process'
import type { Environment } from '@handshake/core/environment'
import { codeOf } from '@handshake/core/errors'
import { writeAtomically } from '@handshake/core/files'
import type { Home } from '@handshake/core/home'
import type { Logger } from 'pino'
import { createExpiringTokens } from '../api/http/expiring-tokens.ts'
import { listen, parseAddress } from '../api/http/listen.ts'
import { LINK_LIFETIME } from '../api/http/page.ts'
import { createServer } from '../api/http/server.ts'
import type { Visitor } from '../api/operations/operation.ts'
import { announceLimits } from '../features/failover/announce.ts'
import { createRuns } from '../features/failover/runs.ts'
import { finishForgetting } from '../features/forget/forget.ts'
import { tieToLane } from '../features/lanes/tie.ts'
import { type Alarm, createAlarm } from '../features/recovery/alarm.ts'
import { openOrRecover } from '../features/recovery/open.ts'
import { isShort } from '../features/restore/short.ts'
import { createPendingHints } from '../handoff/pending-hints.ts'
import { startCapture } from '../history/capture/capture.ts'
import { isFresh } from '../history/capture/responses.ts'
import { createRecorder } from '../history/checkpoints/recorder.ts'
import { createLaneWatch } from '../history/lanes/watch.ts'
import { recogniseProject, recogniseUnmarked } from '../history/projects/recognise.ts'
import { liveConfig } from '../model/config/config.ts'
import { limitsOf } from '../model/config/snapshot-limits.ts'
import type { Session } from '../model/session.ts'
import type { SnapshotLimits } from '../model/snapshot.ts'
import { isAtLimit } from '../model/status.ts'
import { createExclusion } from '../system/exclusion.ts'
import { createRepositoryQueue } from '../system/git/queue.ts'
import { databaseDamaged, mayBeGarbledValue } from '../system/store/faults.ts'
import { searchBacklog } from '../system/store/search-index.ts'
import { createJobRunner } from './job-runner.ts'
import { schedule } from './schedule.ts'
import { ensureToken } from './token.ts'

/** Time for the requests under way to be told of the damage, before their connections are closed. */
const LAST_ANSWERS = 500

export interface Daemon {
  /** Resolves when the database turns out to be damaged. Stop the daemon then: the next one recovers it. */
  damaged: Promise<void>
  stop(): Promise<void>
}

/** Opens the store, starts saving and serves the API. The caller holds the home's lock. */
export async function startDaemon(home: Home, env: Environment, log: Logger): Promise<Daemon> {
  const address = parseAddress(env.HANDSHAKE_ADDR)
  const config = liveConfig(home.config)
  const exclusion = createExclusion(() => config.lastValid().capture.exclude, env)
  const limits = (): SnapshotLimits => limitsOf(config.lastValid())
  const alarm: Alarm = createAlarm(async () => jobs.run('check', null))
  const db = await openOrRecover({ home, env, log, exclusion }, alarm.suspect)
  const jobs = createJobRunner({ db, home, env, log, config: config.lastValid, onDamage: alarm.suspect })
  await finishForgetting({ db, home }).catch((err) => log.error({ err }, 'could not erase a forgotten session'))
  const recorder = createRecorder({ db, env, log, limits, exclusion })
  const runs = createRuns(db)
  const announce = announceLimits({ db, env, config: config.lastValid })
  const parts = { home, env, log, config: config.current, exclusion, db, recorder, jobs, runs }
  function onSessionSeen(session: Session, time?: number): void {
    tieToLane(db, session)
    void recogniseProject(parts, session.project)
    announce(session, runs.see(session, time))
    // A restore is about to follow, and need not wait for its thread to load.
    if (isAtLimit(session) && isFresh(session.statusSince) && !isShort(db, session)) jobs.warmUp()
  }
  function doubt(error: unknown): void {
    if (mayBeGarbledValue(error)) alarm.suspect()
  }
  const notes = createPendingHints(db, (err) => log.warn({ err }, 'could not store a note for a session'))
  const everything = {
    ...parts,
    capture: startCapture({
      ...parts,
      rebuild: (session) => jobs.run('rebuild', session),
      onSessionSeen,
      // A note for the next turn lapses if the conversation moves on without it.
      onTurnEnded: (session) => notes.leave(session, undefined),
      onFailure: doubt,
    }),
    reindexed:
      searchBacklog(db).length > 0
        ? jobs.run('reindex', null).catch((err) => log.warn({ err }, 'the search index is not yet up to date'))
        : undefined,
    lanes: createLaneWatch(parts),
    remoteTurns: createRepositoryQueue(),
    links: createExpiringTokens<Visitor>(LINK_LIFETIME),
    notes,
  }

  const server = createServer(everything, ensureToken(home))
  server.addHook('preHandler', (_request, _reply, done) => done(alarm.isRaised() ? databaseDamaged() : undefined))
  server.addHook('onError', async (_request, _reply, error) => {
    doubt(error)
    // So that the command which the user runs next waits for the recovery, rather than meet the same damage.
    if (mayBeGarbledValue(error) || codeOf(error) === 'DATABASE_DAMAGED') await alarm.checked()
  })
  const record: DaemonRecord = { pid: process.pid, url: await listen(server, address), ...build }
  writeAtomically(home.daemonFile, `${JSON.stringify(record)}\n`)
  void recogniseUnmarked(parts)
  const unschedule = schedule(everything)
  log.info({ url: record.url, version: build.version }, 'started')

  return {
    damaged: alarm.raised.then(() => {
      log.error('the database is damaged')
      // Commands and hooks now wait for the next daemon, and this folder tells that one to recover.
      rmSync(home.daemonFile, { force: true })
      mkdirSync(home.recovering, { recursive: true })
      return delay(LAST_ANSWERS)
    }),
    async stop() {
      rmSync(home.daemonFile, { force: true })
      unschedule()
      await server.close()
      await jobs.close()
      await everything.capture.close().catch((err) => log.error({ err }, 'could not finish saving'))
      db.connection.close()
      log.info('stopped')
    },
  }
}
