import { existsSync, rmSync, statfsSync } from 'node:fs'
import { build, isNewer } from '@handshake/core/build'
import {
  ALREADY_RUNNING,
  type DaemonRecord,
  isAlive,
  readToken,
  recordedDaemon,
  spawnDaemon,
} from '@handshake/core/daemon-process'
import type { Environment } from '@handshake/core/environment'
import { diskFull, HandshakeError } from '@handshake/core/errors'
import { isObject, readStateFile } from '@handshake/core/files'
import { createHome, type Home } from '@handshake/core/home'
import { type Client, createClient, reviveError, send } from './client.ts'

const HEALTH_TIMEOUT = 10_000
const START_TIMEOUT = 60_000
const STOP_TIMEOUT = 10_000
const POLL_INTERVAL = 20
const RESPAWN_INTERVAL = 1000

const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL))

export async function connect(home: Home, env: Environment): Promise<Client> {
  const { url } = await ensureDaemon(home, env)
  return createClient(url, readToken(home))
}

/** The daemon serving this home, started if there is none and replaced if it is older than this program. */
export async function ensureDaemon(home: Home, env: Environment): Promise<DaemonRecord> {
  const running = await runningDaemon(home)
  if (running && !isNewer(build, running)) return running
  if (running) await stop(running)
  return startDaemon(home, env)
}

/** The recorded daemon, if it answers as itself. After a crash, its pid and its port may both be someone else's. */
export async function runningDaemon(home: Home): Promise<DaemonRecord | undefined> {
  const record = recordedDaemon(home)
  if (!record) return undefined
  const health: unknown = await send(`${record.url}/health`, { timeout: HEALTH_TIMEOUT })
    .then(({ body }) => JSON.parse(body))
    .catch(() => undefined)
  return isObject(health) && health.pid === record.pid ? record : undefined
}

/** Stops the daemon and waits until it is gone. Tells whether there was one. */
export async function stopDaemon(home: Home): Promise<boolean> {
  const running = await runningDaemon(home)
  if (running) await stop(running)
  return running !== undefined
}

async function stop({ pid }: DaemonRecord): Promise<void> {
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    if (isAlive(pid)) process.kill(pid, signal)
    for (const deadline = performance.now() + STOP_TIMEOUT; performance.now() < deadline; await pause()) {
      if (!isAlive(pid)) return
    }
  }
}

async function startDaemon(home: Home, env: Environment): Promise<DaemonRecord> {
  createHome(home)
  rmSync(home.startupError, { force: true })
  let child = spawnDaemon(home, env)
  let spawnedAt = performance.now()
  for (const deadline = spawnedAt + START_TIMEOUT; performance.now() < deadline; await pause()) {
    const running = await runningDaemon(home)
    if (running) return running
    if (child.exitCode === null && child.signalCode === null) continue
    if (child.exitCode !== ALREADY_RUNNING) throw startupFailure(home)
    // Another daemon holds the lock. Either it is about to answer, or it is on its way out and leaves room for ours.
    if (performance.now() - spawnedAt > RESPAWN_INTERVAL)
      [child, spawnedAt] = [spawnDaemon(home, env), performance.now()]
  }
  throw silence(home)
}

function silence(home: Home): HandshakeError {
  if (existsSync(home.recovering)) {
    return new HandshakeError(
      'DATABASE_DAMAGED',
      'The daemon is still recovering a damaged database.',
      'Run the command again in a minute. `handshake doctor` then says what was recovered.',
    )
  }
  const pid = recordedDaemon(home)?.pid
  return new HandshakeError(
    'DAEMON_UNAVAILABLE',
    'The daemon does not answer.',
    pid ? `If process ${pid} is a stuck Handshake daemon, end it and try again.` : `See ${home.log}.`,
  )
}

function startupFailure(home: Home): HandshakeError {
  const reported = reviveError(readStateFile(home.startupError))
  if (reported) return reported
  // A full disk has no room for the report either.
  if (statfsSync(home.root).bavail === 0) return diskFull(home.root)
  return new HandshakeError(
    'DAEMON_UNAVAILABLE',
    'The daemon stopped while starting.',
    'Run `handshake serve` to see why.',
  )
}
