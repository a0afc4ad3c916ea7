import { existsSync, rmSync, statfsSync } from 'node:fs'
import { build, isNewer } from '@handshake/core/build'
import {
  ALREADY_RUNNING,
  type DaemonRecord,
  listeningDaemon,
  readToken,
  spawnDaemon,
} from '@handshake/core/daemon-process'
import type { Environment } from '@handshake/core/environment'
import { diskFull, HandshakeError, reviveError } from '@handshake/core/errors'
import { readStateFile } from '@handshake/core/files'
import { holderOf } from '@handshake/core/holder'
import { createHome, type Home } from '@handshake/core/home'
import { family, signalAll } from '@handshake/core/process-tree'
import { describe, type Process } from '@handshake/core/processes'
import { type Client, createClient } from './client.ts'
import { type DaemonState, daemonState, LOOK_EVERY, NotAnswering, raceOnceLate, unlessStuck } from './daemon-state.ts'

const START_TIMEOUT = 60_000
const STOP_TIMEOUT = 10_000
const LAST_CHANCE = 500
const POLL_INTERVAL = 20
const RESPAWN_INTERVAL = 1000

const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL))

export async function connect(home: Home, env: Environment, note?: (text: string) => void): Promise<Client> {
  const { url } = await ensureDaemon(home, env, note)
  return createClient(url, readToken(home), (request) => unlessStuck(home, request))
}

/**
 * Saves a round trip, by making the checks of `connect` only if an answer is late. That suits a read that is always
 * brief: a long one would be taken for a stuck daemon, and a write would still happen when a suspended one resumes.
 */
export async function connectBriefly(home: Home, env: Environment, note?: (text: string) => void): Promise<Client> {
  const known = listeningDaemon(home)
  if (!known || isNewer(build, known)) return connect(home, env, note)
  return createClient(known.url, readToken(home), (request) =>
    raceOnceLate(request.answer, LOOK_EVERY, async () => {
      await ensureDaemon(home, env, note)
      return unlessStuck(home, request)
    }).finally(request.cancel),
  )
}

/** The daemon serving this home, started if there is none and replaced if it is older than this program. */
export async function ensureDaemon(home: Home, env: Environment, note?: (text: string) => void): Promise<DaemonRecord> {
  const found = await daemonState(home)
  if (found.state === 'suspended' || found.state === 'stuck') throw new NotAnswering(found)
  if (found.state === 'busy' && found.record) note?.(`${new NotAnswering(found).message} Waiting for it.`)
  const running = found.state === 'answering' ? found.record : await startDaemon(home, env)
  // One that this command started is as new as there is.
  if (found.state === 'stopped' || !isNewer(build, running)) return running
  await stopDaemon(home)
  return startDaemon(home, env)
}

/** Stops the daemon and waits until it is gone. Tells whether there was one. One that is busy is never killed. */
export async function stopDaemon(home: Home): Promise<boolean> {
  const found = await daemonState(home)
  if (found.state === 'stopped') return false
  const daemon = found.state === 'answering' ? describe(found.record.pid) : found.process
  if (!daemon) return true
  signalAll([daemon], 'SIGTERM')
  // Ctrl-Z has suspended its children too.
  if (found.state === 'suspended') signalAll(family(daemon.pid), 'SIGCONT')

  if (await hasEnded(daemon, found.state === 'stuck' ? LAST_CHANCE : STOP_TIMEOUT)) return true
  if (found.state !== 'stuck' && (await isAtWork(home, found))) {
    if (await hasEnded(daemon, START_TIMEOUT)) return true
    throw new HandshakeError(
      'DAEMON_UNAVAILABLE',
      `The daemon (pid ${daemon.pid}) is busy, and will stop when it has finished.`,
      `To end it now, run \`kill -KILL ${daemon.pid}\`. The next one starts that work again.`,
    )
  }
  signalAll([daemon], 'SIGKILL')
  await hasEnded(daemon, STOP_TIMEOUT)
  return true
}

/** One that has closed its port since it answered is hanging on its way out. */
async function isAtWork(home: Home, before: DaemonState): Promise<boolean> {
  const now = await daemonState(home)
  return now.state === 'busy' && (now.record !== undefined || !('record' in before))
}

/** A daemon whose parent is suspended is not reaped, so its pid outlives it. */
async function hasEnded({ pid, started }: Process, timeout: number): Promise<boolean> {
  for (const deadline = performance.now() + timeout; performance.now() < deadline; await pause()) {
    if (describe(pid)?.started !== started) return true
  }
  return false
}

async function startDaemon(home: Home, env: Environment): Promise<DaemonRecord> {
  createHome(home)
  rmSync(home.startupError, { force: true })
  let child = spawnDaemon(home, env)
  let spawnedAt = performance.now()
  for (const deadline = spawnedAt + START_TIMEOUT; performance.now() < deadline; await pause()) {
    const found = await daemonState(home)
    if (found.state === 'answering') return found.record
    if (found.state === 'suspended' || found.state === 'stuck') throw new NotAnswering(found)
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
  const process = holderOf(home)
  if (process) return new NotAnswering({ state: 'busy', process })
  return new HandshakeError('DAEMON_UNAVAILABLE', 'The daemon does not answer.', `See ${home.log}.`)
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
