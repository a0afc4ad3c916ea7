import type { Environment } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import { z } from 'zod'
import { underRun } from '../../features/failover/in-lane.ts'
import type { RunNeeds } from '../../features/failover/plan.ts'
import { furnishingOf } from '../../features/lanes/furnishing.ts'
import { type KillNeeds, killLane } from '../../features/lanes/kill.ts'
import { openLane, placeLane, requireLane, runningPane } from '../../features/lanes/open.ts'
import { planLane } from '../../features/lanes/plan.ts'
import { stopAgent } from '../../features/lanes/stop.ts'
import type { LaunchNeeds } from '../../features/launch/resolve.ts'
import { type LookupNeeds, resolveSession } from '../../history/sessions/resolve.ts'
import { findAgent } from '../../system/agents/index.ts'
import type { Database } from '../../system/store/database.ts'
import { deleteLane, laneOf, tmuxPlaceOf } from '../../system/store/lanes.ts'
import { AbsolutePath, operation } from './operation.ts'

const Session = z.string().trim().min(1).describe("A lane's name, or any of its sessions.")

export const newLane = operation({
  method: 'POST',
  summary: 'Record a new lane, and give the checkout and the command that the caller starts it with',
  input: z.object({
    dir: AbsolutePath,
    name: z.string().optional(),
    mode: z.string().optional(),
    template: z.string().optional(),
    tool: z.string().optional(),
    worktree: z.string().optional().describe("The worktree's branch."),
    branch: z.boolean().default(false).describe('Make that branch.'),
    prompt: z.string().optional(),
    env: z.record(z.string(), z.string()).default({}).describe("The caller's PATH and location variables."),
    next: z.array(z.string()).min(1).optional().describe('The agents that take over at a usage limit.'),
    dryRun: z.boolean().default(false),
  }),
  async run(needs: LaunchNeeds & RunNeeds, { dryRun, next, ...request }) {
    const plan = await planLane(needs, request)
    const { name, cwd, checkout } = plan
    const { tool, mode, tags, env, keys } = plan.launch
    const { command, warnings } = next
      ? await underRun(needs, plan, { ...request, next })
      : { ...plan.launch, warnings: [] }
    const furnishing = furnishingOf(plan)
    const caller = { env: request.env, prompted: Boolean(request.prompt) }
    const id = dryRun ? null : await needs.db.lock.whenFree(() => openLane(needs, plan, caller))
    return {
      id,
      name,
      tool,
      mode,
      tags,
      cwd,
      checkout,
      command,
      env,
      keys,
      ...furnishing,
      warnings: [...furnishing.warnings, ...warnings],
    }
  },
})

export const placeLaneInTmux = operation({
  method: 'POST',
  summary: 'Say where a new lane runs',
  input: z.object({ id: z.string(), socket: AbsolutePath, session: z.string().regex(/^[\w-]+$/), pid: z.int().min(2) }),
  run({ db }: { db: Database }, { id, pid, ...place }) {
    const lane = laneOf(db, id)
    // It may have been killed while its worktree was being prepared.
    if (lane?.id !== id || lane.endedAt !== null)
      throw new HandshakeError('LANE_NOT_FOUND', 'The lane is gone.', 'Run `handshake new` again.')
    placeLane(db, id, place, pid)
    return place
  },
})

export const discardLane = operation({
  method: 'POST',
  summary: 'Take back a new lane that could not be started',
  input: z.object({ id: z.string() }),
  async run(needs: { db: Database; env: Environment }, { id }) {
    const discarded = laneOf(needs.db, id)?.id === id
    if (discarded) {
      await stopAgent(needs, id)
      await needs.db.lock.whenFree(() => deleteLane(needs.db, id))
    }
    return { discarded }
  },
})

export const lane = operation({
  method: 'GET',
  summary: 'Describe a lane, and say where it runs',
  input: z.object({ session: Session }),
  async run(needs: LookupNeeds, reference) {
    const { lane, own } = requireLane(needs.db, await resolveSession(needs, reference))
    const { id, name, tool, mode, branch, worktree, endedAt } = lane
    const tmux = (endedAt === null && tmuxPlaceOf(needs.db, id)) || null
    const [agent, pid] = [findAgent(own.agent), runningPane(needs.db, id) ?? null]
    const whileStarting = agent?.runner.whileStarting ?? null
    return { id, name, tool, agent: agent?.name ?? null, mode, branch, worktree, tmux, pid, whileStarting }
  },
})

export const kill = operation({
  method: 'POST',
  summary: "Save a lane's handoff and a snapshot, stop its agent and archive its journal",
  input: z.strictObject({ session: Session, removeWorktree: z.boolean().default(false) }),
  run: async (needs: LookupNeeds & KillNeeds, { session, removeWorktree }) =>
    killLane(needs, await resolveSession(needs, { session }), removeWorktree),
})
