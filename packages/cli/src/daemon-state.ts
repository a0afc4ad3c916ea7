import { existsSync, statSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { type DaemonRecord, recordedDaemon } from '@handshake/core/daemon-process'
import { HandshakeError } from '@handshake/core/errors'
import { isObject } from '@handshake/core/files'
import { daemonWithPid, holderOf } from '@handshake/core/holder'
import type { Home } from '@handshake/core/home'
import { isSuspended, type Process, timeKeptWaiting } from '@handshake/core/processes'
import { type Pending, send } from '@handshake/core/send'

/** With the command's own start, this stays within five seconds. */
const PATIENCE = 3250
/** On a machine with no core free. Not for ever, since a loop that spins waits for one too. */
const PATIENCE_WHEN_STARVED = 15_000
export const LOOK_EVERY = 250
/** A request may itself be what occupies the daemon. */
const PATIENCE_WITH_A_REQUEST = 30_000
const WATCH_EVERY = 1000

/** A daemon that is there but does not answer. It has no record while it starts. */
export interface Silent {
  state: 'busy' | 'suspended' | 'stuck'
  process: Process
  record?: DaemonRecord
}

export type DaemonState = { state: 'stopped' } | { state: 'answering'; record: DaemonRecord } | Silent

export class NotAnswering extends HandshakeError {
  constructor({ state, process: { pid } }: Silent) {
    const end = 'Run `handshake daemon stop` to end it. Nothing is lost, and the next command starts a new one.'
    const words = {
      busy: [
        'is busy, and not answering yet',
        'Wait for it to finish. `handshake daemon logs` shows what it last did.',
      ],
      suspended: ['is not answering: it is suspended, as by Ctrl-Z', `${end} Or resume it: \`kill -CONT ${pid}\`.`],
      stuck: ['is not answering', end],
    } as const
    const [what, remedy] = words[state]
    super('DAEMON_UNAVAILABLE', `The daemon (pid ${pid}) ${what}.`, remedy)
  }
}

/** After a crash, the recorded pid and port may both be someone else's. */
export async function daemonState(home: Home, patience = PATIENCE, signal?: AbortSignal): Promise<DaemonState> {
  const record = recordedDaemon(home)
  if (record) {
    const health = answerOf(record, signal)
    const found = await raceOnceLate(health.answer, LOOK_EVERY, (over) =>
      silenceOf(home, record, patience, over),
    ).finally(health.cancel)
    if (found) return found
  }
  // It is starting, which includes a migration or a recovery, or on its way out.
  const process = holderOf(home)
  return process ? { state: isSuspended(process.pid) ? 'suspended' : 'busy', process } : { state: 'stopped' }
}

function answerOf(record: DaemonRecord, signal?: AbortSignal): Pending<DaemonState | undefined> {
  const { answer, cancel } = send(`${record.url}/health`, { signal })
  const state = answer
    .then(({ body }): DaemonState | undefined => {
      const health: unknown = JSON.parse(body.toString())
      return isObject(health) && health.pid === record.pid ? { state: 'answering', record } : undefined
    })
    .catch(() => undefined)
  return { answer: state, cancel }
}

async function silenceOf(
  home: Home,
  record: DaemonRecord,
  patience: number,
  signal: AbortSignal,
): Promise<Silent | undefined> {
  // An earlier release left no holder file.
  const ours = existsSync(home.holder) ? holderOf(home) : daemonWithPid(record.pid)
  if (ours?.pid !== record.pid) return undefined
  const [written, waited] = [lastWrite(home), timeKeptWaiting(ours.pid)]
  const isStarved = (silence: number): boolean =>
    silence < PATIENCE_WHEN_STARVED && timeKeptWaiting(ours.pid) - waited > silence / 2
  // Counted in looks and not by the clock, since this process may be suspended too.
  for (let silence = LOOK_EVERY; silence < patience || isStarved(silence); silence += LOOK_EVERY) {
    await delay(LOOK_EVERY, undefined, { signal })
    if (isSuspended(ours.pid)) return { state: 'suspended', process: ours, record }
  }
  const isBusy = existsSync(home.busy) || lastWrite(home) !== written
  return { state: isBusy ? 'busy' : 'stuck', process: ours, record }
}

function lastWrite({ database }: Home): string {
  return [database, `${database}-wal`].map((path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs).join()
}

/** Waits for an answer, unless the daemon is suspended or gets stuck meanwhile. */
export function unlessStuck<T>(home: Home, request: Pending<T>): Promise<T> {
  return raceOnceLate(request.answer, WATCH_EVERY, async (signal) => {
    for (;;) {
      const found = await daemonState(home, PATIENCE_WITH_A_REQUEST, signal)
      if (found.state === 'suspended' || found.state === 'stuck') throw new NotAnswering(found)
      await delay(WATCH_EVERY, undefined, { signal })
    }
  }).catch((error) => {
    request.cancel()
    throw error
  })
}

/** Starts a watch only if an answer is late, since a prompt one would pay for loading what it needs. */
export async function raceOnceLate<T>(
  answer: Promise<T>,
  late: number,
  watch: (over: AbortSignal) => Promise<T>,
): Promise<T> {
  let timer: NodeJS.Timeout | undefined
  let over: AbortController | undefined
  const watched = new Promise<T>((resolve) => {
    timer = setTimeout(() => {
      over = new AbortController()
      resolve(watch(over.signal))
    }, late)
  })
  try {
    return await Promise.race([answer, watched])
  } finally {
    clearTimeout(timer)
    over?.abort()
  }
}
