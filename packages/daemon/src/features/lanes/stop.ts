import { setTimeout as delay } from 'node:timers/promises'
import { type Environment, findExecutable } from '@handshake/core/environment'
import { codeOf } from '@handshake/core/errors'
import { isRunning, type Process } from '@handshake/core/processes'
import { closeSession, tmuxIn } from '@handshake/core/tmux'
import type { Database } from '../../system/store/database.ts'
import { tmuxPlaceOf } from '../../system/store/lanes.ts'
import { processOf } from '../../system/store/processes.ts'

const GRACE = 3000
const POLL_INTERVAL = 25

/** Closes a lane's tmux session, which hangs up on the agent, and insists if the agent stays. */
export async function stopAgent({ db, env }: { db: Database; env: Environment }, lane: string): Promise<void> {
  const pane = processOf(db, lane)
  const place = tmuxPlaceOf(db, lane)
  // The daemon's PATH may lack the caller's tmux. The signals below then close the pane.
  if (place && findExecutable('tmux', env)) await closeSession(tmuxIn(env, place), place.session)
  if (!pane) return
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) if (!(await ends(pane))) signalGroup(pane, signal)
  await ends(pane)
}

async function ends(pane: Process): Promise<boolean> {
  const deadline = performance.now() + GRACE
  while (isRunning(pane) && performance.now() < deadline) await delay(POLL_INTERVAL)
  return !isRunning(pane)
}

/** A pane's process leads a group, which the agent is in. */
function signalGroup({ pid }: Process, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid, signal)
  } catch (error) {
    if (codeOf(error) !== 'ESRCH') throw error
  }
}
