import type { Environment } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import { isRunning } from '@handshake/core/processes'
import { newBase } from '../../history/lanes/base.ts'
import { lineageOf } from '../../history/sessions/lineage.ts'
import { wasWorkedIn } from '../../history/sessions/threads.ts'
import type { Checkpoint } from '../../model/checkpoint.ts'
import type { Lane } from '../../model/lane.ts'
import type { Session } from '../../model/session.ts'
import { projectOf } from '../../system/git/project.ts'
import type { Database } from '../../system/store/database.ts'
import { laneNamed, laneOf } from '../../system/store/lanes.ts'
import { processOf } from '../../system/store/processes.ts'
import { restoredCopiesOf } from '../../system/store/session-queries.ts'
import type { Restored } from '../restore/restore.ts'
import { runningPane } from './open.ts'
import { generatedName, type LanePlan } from './plan.ts'

/** A copy that an earlier restore wrote of this very moment, and that nobody has worked in. */
export function unusedCopy(db: Database, session: Session, agent: string, at?: Checkpoint): Session | undefined {
  const head = at ? (at.head ?? 0) : session.head
  return restoredCopiesOf(db, session).findLast(
    (copy) =>
      copy.agent === agent &&
      copy.restoredHead === head &&
      copy.cwd === session.cwd &&
      copy.messageCount > 0 &&
      !wasWorkedIn(db, copy),
  )
}

/** Two agents would write into one transcript. */
export function requireNotRunning(db: Database, session: Session): void {
  const lane = laneOf(db, session.id)
  if (!lane || !runningPane(db, lane.id)) return
  throw new HandshakeError(
    'LANE_REFUSED',
    `Session ${session.id} already runs in the lane ${lane.name}.`,
    `Join it with \`handshake attach ${lane.name}\`, or end it first with \`handshake kill ${lane.name}\`.`,
  )
}

/** Only a warning, since the process that its hooks came from may be a server that has closed the session. */
export function openElsewhere(db: Database, session: Session): string[] {
  const agent = processOf(db, session.id)
  return agent && isRunning(agent)
    ? [`It seems to be open in process ${agent.pid} too. Work in only one of the two.`]
    : []
}

/** The last lane that the conversation was in. */
export function formerLane(db: Database, session: Session): Lane | undefined {
  return lineageOf(db, session)
    .flatMap(({ id }) => laneOf(db, id) ?? [])
    .at(-1)
}

export function successorName(db: Database, former: Lane | undefined): string {
  return former && laneNamed(db, former.name)?.endedAt !== null ? former.name : generatedName()
}

/** The lane that runs a restore's command. In its former lane's worktree it takes that over, and so can be merged. */
export async function planCarryingOn(
  needs: { db: Database; env: Environment },
  name: string,
  { agent, cwd, command }: Restored,
  former: Lane | undefined,
): Promise<LanePlan> {
  const { worktree: path, branch, mode = null } = former ?? {}
  const staysThere = path && branch && `${cwd}/`.startsWith(`${path}/`)
  return {
    name,
    project: projectOf(cwd),
    cwd,
    checkout: staysThere ? { source: path, path, branch, missing: 'nothing' } : null,
    base: await newBase(needs, cwd, staysThere ? { branch } : null),
    launch: { tool: agent, mode, branchPrefix: null, tags: [], program: command, command, env: {} },
  }
}
