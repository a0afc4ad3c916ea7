import type { Environment } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import type { Home } from '@handshake/core/home'
import { z } from 'zod'
import {
  formerLane,
  openElsewhere,
  planCarryingOn,
  requireNotRunning,
  successorName,
  unusedCopy,
} from '../../features/lanes/carry-on.ts'
import { inLoginShell } from '../../features/lanes/login-shell.ts'
import { openLane } from '../../features/lanes/open.ts'
import { requireFreeName } from '../../features/lanes/plan.ts'
import { moveToLane } from '../../features/lanes/tie.ts'
import { callerEnvironment } from '../../features/restore/host.ts'
import { resolveMoment } from '../../history/checkpoints/resolve.ts'
import { requireAgent } from '../../system/agents/index.ts'
import type { Database } from '../../system/store/database.ts'
import { laneOf } from '../../system/store/lanes.ts'
import { sessionById, sessionByNativeId } from '../../system/store/sessions.ts'
import { operation, type Visitor } from './operation.ts'
import { restore } from './restore.ts'

export interface StartedLane {
  lane: { name: string }
  restored: Awaited<ReturnType<typeof restore.run>>
}

const Name = z.string().optional().describe("The lane's name. Default: that of the session's ended lane, or made up.")

export const restoreLane = operation({
  method: 'POST',
  summary: 'Restore a session, and record a lane for it that the caller starts',
  input: restore.input.omit({ launches: true, headless: true, options: true, standalone: true }).extend({ name: Name }),
  async run(needs: Parameters<typeof restore.run>[0], { name: wanted, ...request }) {
    const { db } = needs
    const { budget, brief, dir, worktree, apply, redact, instructions } = request
    const agent = requireAgent(request.agent)
    const reference = { session: request.session, cwd: request.cwd, dir, writesFiles: apply || worktree !== undefined }
    const { session, checkpoint } = await resolveMoment(needs, reference, request.at)
    const isPlain = redact && instructions !== false && !(budget || brief || dir || worktree || apply)
    const copy = isPlain ? unusedCopy(db, session, agent.name, checkpoint) : undefined
    const [source, at] = copy ? [copy, undefined] : [session, checkpoint?.id]
    if (source.agent === agent.name && !(at || budget || brief || worktree)) requireNotRunning(db, source)
    const former = formerLane(db, source)
    const name = wanted ?? successorName(db, former)
    requireFreeName(needs, name)

    const restored = await restore.run(needs, { ...request, session: source.id, at, standalone: true })
    if (restored.mode === 'resumed') restored.warnings.push(...openElsewhere(db, source))
    const { nativeId, cwd, command, dryRun } = restored
    const plan = await planCarryingOn(needs, name, restored, former)
    const id = dryRun
      ? null
      : await db.lock.whenFree(() =>
          openLane(needs, plan, { env: request.env ?? {}, prompted: Boolean(request.continue) }),
        )
    const carried = nativeId === null ? undefined : sessionByNativeId(db, agent.name, nativeId)
    return { lane: { id, name, cwd, command, session: carried?.id }, restored }
  },
})

export const tieLane = operation({
  method: 'POST',
  summary: 'Put a restored session in the lane that has started on it',
  input: z.object({ id: z.string(), session: z.string() }),
  run({ db }: { db: Database }, { id, session: carried }) {
    const session = sessionById(db, carried)
    if (!session || laneOf(db, id)?.id !== id)
      throw new HandshakeError('LANE_NOT_FOUND', 'The lane or its session is gone.', 'Start the lane again.')
    moveToLane(db, id, session)
    return { id, session: session.id }
  },
})

export const startLane = operation({
  method: 'POST',
  summary: "Carry a session on in a new lane, which starts from the user's login shell",
  input: z.strictObject({
    session: z.string().trim().min(1),
    agent: z.string(),
    at: z.string().optional().describe('Carry the conversation only up to this checkpoint.'),
    dir: restore.input.shape.dir,
    name: Name,
    continue: z.boolean().optional().describe('The agent starts working on the interrupted request.'),
  }),
  run: ({ home, env, shell }: { home: Home; env: Environment } & Visitor, input) =>
    inLoginShell<StartedLane>({ home, env: callerEnvironment(env, requireAgent(input.agent), shell) }, input),
})
