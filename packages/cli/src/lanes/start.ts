import type { Environment } from '@handshake/core/environment'
import { HandshakeError, messageOf } from '@handshake/core/errors'
import type { TmuxPlace } from '@handshake/core/tmux'
import type { Api } from '@handshake/daemon/api/operations/index'
import type { Cli } from '../cli.ts'
import type { Client } from '../client.ts'
import { INTERRUPTIONS } from '../interruptions.ts'
import { clean } from '../terminal/clean.ts'
import { checkOut, type Steps, type Undo } from './checkout.ts'
import { copyIgnored } from './copy-ignored.ts'
import { openPane } from './pane.ts'
import { prepare } from './prepare.ts'

/** What ties a command to the repository or the agent's session that it was run from. A lane has its own of each. */
const CALLERS_OWN =
  /^(GIT_(DIR|WORK_TREE|INDEX_FILE)|CLAUDECODE|CLAUDE_CODE_(SESSION_ID|CHILD_SESSION|ENTRYPOINT)|CODEX_THREAD_ID)$/

type Recorded = Api['new-lane']['output']

export interface NewLane
  extends Pick<Recorded, 'name' | 'cwd' | 'command'>,
    Partial<Pick<Recorded, 'checkout' | 'copy' | 'prepare' | 'env' | 'keys'>> {
  /** The restored session that the command opens. */
  session?: string
}

/**
 * Starts a lane that the daemon has recorded, or else undoes every step. The daemon cannot do this itself: the agent
 * needs the caller's keys and tmux server, and has to outlive a restart of the login service.
 */
export async function startLane(cli: Cli, client: Client, id: string, lane: NewLane): Promise<TmuxPlace> {
  const env = Object.fromEntries(Object.entries(cli.env).filter(([name]) => !CALLERS_OWN.test(name)))
  const job = { command: lane.command, cwd: lane.cwd, env: { ...env, ...lane.env } }
  const discard: Undo = () => client.post('discard-lane', { id })
  const undos = [discard]
  const onFailure = (undo: Undo): void => void undos.unshift(undo)
  const interruption = new AbortController()
  const interrupt = (): void => interruption.abort()
  for (const signal of INTERRUPTIONS) process.on(signal, interrupt)

  try {
    await makeWorktree(cli, lane, env, {
      onFailure,
      signal: interruption.signal,
      warn: (text) => cli.terminal.note(cli.terminal.paint('yellow', clean(text))),
    })
    interruption.signal.throwIfAborted()
    const name = `${lane.name.replace(/[^\w-]/g, '_')}-${id}`
    const { settle, ...pane } = await openPane(name, job, env, onFailure)
    const place = await client.post('place-lane', { id, ...pane })
    // From here on the daemon can stop the agent, which has to happen before its worktree goes.
    onFailure(discard)
    await settle(lane.keys, interruption.signal)
    // Last, so that a lane which is taken back leaves the session in its former one.
    if (lane.session) await client.post('tie-lane', { id, session: lane.session })
    return place
  } catch (error) {
    for (const undo of undos)
      await undo().catch((failure) => cli.terminal.note(`Could not clean up: ${clean(messageOf(failure))}`))
    throw interruption.signal.aborted
      ? new HandshakeError('LANE_REFUSED', 'Interrupted, so no lane was made.', 'Run the command again.')
      : error
  } finally {
    for (const signal of INTERRUPTIONS) process.off(signal, interrupt)
  }
}

async function makeWorktree({ terminal }: Cli, lane: NewLane, env: Environment, steps: Steps): Promise<void> {
  const { checkout, copy = [], prepare: command } = lane
  if (!checkout) return
  await checkOut(checkout, env, steps.onFailure)
  if (copy.length > 0) await copyIgnored(checkout, copy, env, steps)
  if (!command) return
  steps.signal.throwIfAborted()
  terminal.note(terminal.paint('dim', `Preparing the worktree: ${clean(command)}`))
  await prepare(checkout.path, command, { ...env, ...lane.env }, steps)
}
