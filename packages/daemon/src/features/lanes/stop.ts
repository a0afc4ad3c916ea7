import { type Environment, findExecutable } from '@handshake/core/environment'
import { sendSignal, whenEnded } from '@handshake/core/process-tree'
import { closeSession, tmuxIn } from '@handshake/core/tmux'
import type { Database } from '../../system/store/database.ts'
import { tmuxPlaceOf } from '../../system/store/lanes.ts'
import { processOf } from '../../system/store/processes.ts'

const GRACE = 3000

/** Closes a lane's tmux session, which hangs up on the agent, and insists if the agent stays. */
export async function stopAgent({ db, env }: { db: Database; env: Environment }, lane: string): Promise<void> {
  const pane = processOf(db, lane)
  const place = tmuxPlaceOf(db, lane)
  // The daemon's PATH may lack the caller's tmux. The signals below then close the pane.
  if (place && findExecutable('tmux', env)) await closeSession(tmuxIn(env, place), place.session)
  if (!pane) return
  // A pane's process leads a group, which the agent is in.
  for (const signal of ['SIGTERM', 'SIGKILL'] as const)
    if (!(await whenEnded([pane], GRACE))) sendSignal(-pane.pid, signal)
  await whenEnded([pane], GRACE)
}
