import type { Environment } from '@handshake/core/environment'
import { uniqueBy } from '@handshake/core/unique'
import { NO_PROGRESS, type Progress } from '../../history/lanes/progress.ts'
import type { Watched } from '../../history/lanes/watch.ts'
import { type Thread, threadOf } from '../../history/sessions/threads.ts'
import { type SessionView, type ThreadView, viewPath, viewSession } from '../../history/sessions/view.ts'
import { allowanceOf } from '../../history/usage/allowance.ts'
import type { Config } from '../../model/config/config.ts'
import type { Lane } from '../../model/lane.ts'
import type { Session } from '../../model/session.ts'
import { isAtLimit } from '../../model/status.ts'
import { isoTime } from '../../model/time.ts'
import { type Attention, attentionOf, defaultThresholds, type Thresholds, urgencies } from '../../model/urgency.ts'
import { agents } from '../../system/agents/index.ts'
import { findProgram } from '../../system/agents/program.ts'
import type { Database } from '../../system/store/database.ts'
import { laneOf } from '../../system/store/lanes.ts'
import { processOf } from '../../system/store/processes.ts'
import { liveSessions, wasRestored } from '../../system/store/session-queries.ts'
import { tagsOf } from '../../system/store/tags.ts'
import { nextAction } from './next-action.ts'
import { type UnfinishedLane, unfinishedLanes } from './unfinished-lanes.ts'

/** An error keeps its status for good, but only asks for attention this long. */
const ERROR_LIFE = 12 * 3_600_000

/** Where a session stands, for someone who is watching several. */
export interface Standing extends Attention {
  /** Its lane's name, or else its title. */
  name: string | null
  lane: string | null
  tool: string
  tags: string[]
  statusSince: string
  nextAction: string
}

export type LiveWork = SessionView &
  Standing &
  Progress &
  Pick<ThreadView, 'thread' | 'path'> & {
    /** Its lane has been killed, and is listed for its unmerged work. */
    killed: boolean
  }

export interface Surroundings {
  lane?: Lane
  tags?: string[]
  thresholds?: Thresholds
  freeAgent?: string
  /** What names its lane in a command, if that has work to merge. */
  toMerge?: string
}

export function standingOf(
  session: Session,
  { lane, tags = [], thresholds = defaultThresholds, freeAgent, toMerge }: Surroundings,
): Standing {
  const attention = attentionOf(session, tags, thresholds)
  return {
    ...attention,
    name: lane?.name ?? session.title,
    lane: lane?.name ?? null,
    tool: lane?.tool ?? session.agent,
    tags,
    statusSince: isoTime(session.statusSince),
    nextAction: nextAction(session, {
      ...attention,
      freeAgent,
      toMerge,
      lane: lane?.endedAt === null ? lane.name : undefined,
    }),
  }
}

export function installedAgents(env: Environment): string[] {
  return agents.filter((agent) => findProgram(agent, env)).map(({ name }) => name)
}

export function surroundingsOf(
  { db, config }: { db: Database; config(): Config },
  session: Session,
  installed: readonly string[],
): Surroundings {
  const { id } = session
  const freeAgent = isAtLimit(session) ? freeAgentFor(db, session, installed) : undefined
  return { lane: laneOf(db, id), tags: tagsOf(db, id), thresholds: config().status, freeAgent }
}

/** The session's own agent once its limit has reset, and until then another. */
function freeAgentFor(db: Database, { agent, resetsAt }: Session, installed: readonly string[]): string | undefined {
  const free = installed.filter((name) => !allowanceOf(db, name).limited)
  const hasReset = resetsAt !== null && resetsAt <= Date.now()
  return hasReset && free.includes(agent) ? agent : free.find((name) => name !== agent)
}

/** Live work, most urgent first and then longest waiting first, with the lanes that are not finished. */
export function liveWork(
  needs: { db: Database; config(): Config },
  env: Environment,
  watched: readonly Watched[],
): LiveWork[] {
  const { db } = needs
  const loose = liveSessions(db, Date.now() - ERROR_LIFE).filter(
    ({ id, status }) => status !== 'error' || !(wasRestored(db, id) || laneOf(db, id)?.endedAt),
  )
  const lanes = unfinishedLanes(db, watched)
  const installed = installedAgents(env)
  const config = needs.config()
  return onePerThread(db, [...lanes.values()], loose)
    .map(({ session, thread }) => {
      const { progress = NO_PROGRESS, killed = false, toMerge } = lanes.get(session.id) ?? {}
      return {
        ...viewSession(session),
        ...viewPath(thread),
        ...standingOf(session, { ...surroundingsOf({ db, config: () => config }, session, installed), toMerge }),
        ...progress,
        killed,
      }
    })
    .sort(
      (a, b) => urgencies.indexOf(a.urgency) - urgencies.indexOf(b.urgency) || b.secondsInStatus - a.secondsInStatus,
    )
}

/** Every lane, and for each other thread the live session that is furthest along its path. */
function onePerThread(
  db: Database,
  inLanes: UnfinishedLane[],
  loose: Session[],
): { session: Session; thread: Thread }[] {
  const placed = (session: Session) => {
    const thread = threadOf(db, session)
    return { id: thread.id, session, thread, step: thread.path.findIndex(({ id }) => id === session.id) }
  }
  const lanes = inLanes.map(({ session, killed }) => ({ ...placed(session), killed }))
  // A killed lane's thread may go on elsewhere, and then needs a row of its own.
  const others = loose
    .map(placed)
    .filter(({ id, session }) => !lanes.some((lane) => (lane.killed ? lane.session.id === session.id : lane.id === id)))
    // A copy that its thread has left behind, as after a redo, waits for no prompt unless an agent has it open.
    .filter(({ step, session }) => step >= 0 || session.status !== 'idle' || processOf(db, session.id))
  others.sort((a, b) => a.step - b.step)
  return [...lanes, ...uniqueBy('id', others)]
}
