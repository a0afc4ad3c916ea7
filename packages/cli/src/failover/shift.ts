import { setTimeout as delay } from 'node:timers/promises'
import type { Api } from '@handshake/daemon/api/operations/index'
import type { Cli } from '../cli.ts'
import { type Place, startInForeground } from '../hand-over.ts'
import { locations } from '../locations.ts'
import { endAgent } from './end-agent.ts'
import { rememberTerminal } from './terminal-modes.ts'

/** Most headless agents exit at a limit by themselves, and ending one sooner could cut its output short. */
const HEADLESS_GRACE = 1000
const RECONNECT_AFTER = { first: 1000, most: 15_000 }
/** How long a user who has quit waits for the daemon. Hooks save the session anyway. */
const TIME_TO_SAVE = 2000
/** Long enough for a slow start and a question about trusting the folder. */
const A_START = 60_000
const INTERRUPTED = 130

type Launched = Api['follow-run']['input']
export type Work = NonNullable<Api['end-run']['output']>

export interface Start extends Omit<Place, 'env'> {
  agent: string
  command: string[]
  headless: boolean
  nativeId?: string
}

/** `work` is the agent's latest session. One that gave up failed before its model had said anything. */
export type Shift = { exitCode: number } & (
  | { outcome: 'limited'; work: Work }
  | { outcome: 'ended' | 'gave-up'; work?: Work }
)

/** Runs one agent on this terminal until it ends, or until a session of its own hits a limit: then it is ended. */
export async function workShift(cli: Cli, start: Start): Promise<Shift> {
  const { agent, command, headless, nativeId } = start
  const putTerminalBack = headless ? undefined : rememberTerminal()
  const since = Date.now()
  const program = await startInForeground(command, { ...start, env: cli.env })
  const launched: Launched = { agent, pid: program.pid, since, nativeId, env: locations(cli.env) }

  const ended = new AbortController()
  void program.exitCode.then(() => ended.abort())
  const found = await Promise.race([program.exitCode.then(() => null), limitIn(cli, launched, ended.signal)])
  if (found) {
    if (headless) await delay(HEADLESS_GRACE, undefined, { signal: ended.signal }).catch(() => {})
    if (!ended.signal.aborted) await endAgent(program.pid, cli.home)
    putTerminalBack?.()
  }
  const exitCode = await program.exitCode
  // The agent's exit code matters more than the daemon's trouble, which the next command will report.
  const saving = cli
    .connect()
    .then((client) => client.post('end-run', launched))
    .catch(() => null)
  const dismissed = program.wasDismissed()
  // A screen that has closed by itself was closed by its user.
  const mayPassOn = !dismissed && (found !== null || headless)
  const saved = await (mayPassOn ? saving : Promise.race([saving, delay(TIME_TO_SAVE, null)]))
  const work = (found && !saved?.limited ? found : saved) ?? undefined

  if (dismissed) return { outcome: 'ended', exitCode, work }
  if (mayPassOn && work?.limited) return { outcome: 'limited', exitCode, work }
  const gaveUp = exitCode > 0 && exitCode !== INTERRUPTED && work?.replied !== true && Date.now() - since < A_START
  return { outcome: gaveUp ? 'gave-up' : 'ended', exitCode, work }
}

/**
 * An agent may run for days, so this outlasts the daemon's restarts, and a config.toml that is being edited. It keeps
 * `launched` naming the agent's latest session.
 */
async function limitIn(cli: Cli, launched: Launched, signal: AbortSignal): Promise<Work | null> {
  let pause = RECONNECT_AFTER.first
  while (!signal.aborted) {
    try {
      const client = await cli.connect()
      const work = await client.post('follow-run', launched, signal)
      if (work?.limited) return work
      if (work) launched.nativeId = work.session.nativeId
      pause = RECONNECT_AFTER.first
    } catch {
      await delay(pause, undefined, { signal }).catch(() => {})
      pause = Math.min(2 * pause, RECONNECT_AFTER.most)
    }
  }
  return null
}
