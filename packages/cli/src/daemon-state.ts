import { existsSync, statSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { type DaemonRecord, recordedDaemon } from '@handshake/core/daemon-process'
import { HandshakeError } from '@handshake/core/errors'
import { isObject } from '@handshake/core/files'
import { daemonWithPid, holderOf } from '@handshake/core/holder'
import type { Home } from '@handshake/core/home'
import { isSuspended, type Process, timeKeptWaiting } from '@handshake/core/processes'
import { send } from './client.ts'

/** With the command's own start, this stays within five seconds. */
const PATIENCE = 3250
/** On a machine with no core free. Not for ever, since a loop that spins waits for one too. */
const PATIENCE_WHEN_STARVED = 15_000
const LOOK_EVERY = 250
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
    const over = new AbortController()
    const end = (): void => over.abort()
    signal?.addEventListener('abort', end)
    const found = await Promise.race([
      answerOf(record, over.signal),
      silenceOf(home, record, patience, over.signal),
    ]).finally(() => {
      signal?.removeEventListener('abort', end)
      end()
    })
    if (found) return found
  }
  // It is starting, which includes a migration or a recovery, or on its way out.
  const process = holderOf(home)
  return process ? { state: isSuspended(process.pid) ? 'suspended' : 'busy', process } : { state: 'stopped' }
}

async function answerOf(record: DaemonRecord, signal: AbortSignal): Promise<DaemonState | undefined> {
  const health: unknown = await send(`${record.url}/health`, { signal })
    .then(({ body }) => JSON.parse(body))
    .catch(() => undefined)
  return isObject(health) && health.pid === record.pid ? { state: 'answering', record } : undefined
}

async function silenceOf(
  home: Home,
  record: DaemonRecord,
  patience: number,
  signal: AbortSignal,
): Promise<Silent | undefined> {
  await delay(LOOK_EVERY, undefined, { signal })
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
export async function unlessStuck<T>(
  home: Home,
  ask: (signal: AbortSignal) => Promise<T>,
  callers?: AbortSignal | null,
): Promise<T> {
  const [request, watch] = [new AbortController(), new AbortController()]
  const cancel = (): void => request.abort(callers?.reason)
  if (callers?.aborted) cancel()
  callers?.addEventListener('abort', cancel)

  async function whenStuck(): Promise<never> {
    for (;;) {
      await delay(WATCH_EVERY, undefined, { signal: watch.signal })
      const found = await daemonState(home, PATIENCE_WITH_A_REQUEST, watch.signal)
      if (found.state === 'suspended' || found.state === 'stuck') throw new NotAnswering(found)
    }
  }

  try {
    return await Promise.race([ask(request.signal), whenStuck()])
  } catch (error) {
    request.abort()
    throw error
  } finally {
    callers?.removeEventListener('abort', cancel)
    watch.abort()
  }
}
