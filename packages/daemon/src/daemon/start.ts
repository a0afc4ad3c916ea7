import { rmSync } from 'node:fs'
import { build } from '@handshake/core/build'
import type { DaemonRecord } from '@handshake/core/daemon-process'
import type { Environment } from '@handshake/core/environment'
import { writeAtomically } from '@handshake/core/files'
import type { Home } from '@handshake/core/home'
import type { Logger } from 'pino'
import type { App } from '../app.ts'
import { startCapture } from '../capture/capture.ts'
import { createExclusion } from '../capture/exclusion.ts'
import { createRecorder, limitsOf } from '../checkpoints/recorder.ts'
import { finishForgetting } from '../forget/forget.ts'
import { createRepositoryQueue } from '../git/queue.ts'
import { listen, parseAddress } from '../http/listen.ts'
import { LINK_LIFETIME } from '../http/page.ts'
import { createPasses } from '../http/passes.ts'
import { createServer } from '../http/server.ts'
import type { SnapshotLimits } from '../model/snapshot.ts'
import { openDatabase } from '../store/database.ts'
import { liveConfig } from './config.ts'
import { schedule } from './schedule.ts'
import { ensureToken } from './token.ts'

/** Opens the store, starts saving and serves the API. Gives the way to stop. The caller holds the home's lock. */
export async function startDaemon(home: Home, env: Environment, log: Logger): Promise<() => Promise<void>> {
  const address = parseAddress(env.HANDSHAKE_ADDR)
  const config = liveConfig(home.config)
  const exclusion = createExclusion(() => config.lastValid().capture.exclude, env)
  const limits = (): SnapshotLimits => limitsOf(config.lastValid())
  const db = openDatabase(home.database)
  await finishForgetting(db).catch((err) => log.error({ err }, 'could not erase a forgotten session'))
  const recorder = createRecorder({ db, env, log, limits, exclusion })
  const parts = { home, env, log, config: config.current, exclusion, db, recorder, remoteJobs: createRepositoryQueue() }
  const app: App = { ...parts, capture: startCapture(parts), links: createPasses(LINK_LIFETIME) }

  const server = createServer(app, ensureToken(home))
  const record: DaemonRecord = { pid: process.pid, url: await listen(server, address), ...build }
  writeAtomically(home.daemonFile, `${JSON.stringify(record)}\n`)
  const unschedule = schedule(app)
  log.info({ url: record.url, version: build.version }, 'started')

  return async () => {
    await unschedule()
    await server.close()
    await app.capture.close()
    db.connection.close()
    rmSync(home.daemonFile, { force: true })
    log.info('stopped')
  }
}
