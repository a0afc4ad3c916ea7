import { setTimeout as delay } from 'node:timers/promises'
import { isAlive } from '@handshake/core/daemon-process'
import type { Environment } from '@handshake/core/environment'
import { ancestry } from '@handshake/core/processes'
import type { Session } from '../../model/session.ts'
import { isAtLimit } from '../../model/status.ts'
import type { Agent } from '../../system/agents/agent.ts'
import type { Database } from '../../system/store/database.ts'
import { boundProcesses, processOf } from '../../system/store/processes.ts'
import { sessionById, sessionByNativeId } from '../../system/store/sessions.ts'

/** The hook that first shows a session to be a run's may itself be about its limit. */
const HOOK_DELAY = 5000

/** An agent's process that `handshake run` has started. */
export interface Launch {
  agent: Agent
  pid: number
  since: number
  /** The session that it was told to resume. */
  nativeId?: string
  env: Environment
}

interface Run extends Launch {
  /** Its sessions by native id, each with the time from which a limit there is this run's. */
  sessions: Map<string, number>
  /** How far below `pid` its hooks come from. An agent that it starts as a tool is always deeper. */
  depth: number
  changed: AbortController
}

/** Knows which sessions belong to which run. It keeps nothing that a new daemon could not work out again. */
export interface Runs {
  /** Gives the run's session that is at a limit, waiting up to `patience` milliseconds for one. */
  limitIn(launch: Launch, patience: number): Promise<Session | undefined>
  /** The most recently active first. */
  sessionsOf(launch: Launch): Session[]
  /** Call it whenever a hook or a save shows a session. Tells whether that belongs to a run. */
  see(session: Session): boolean
}

export function createRuns(db: Database): Runs {
  const runs = new Map<number, Run>()

  function runOf(launch: Launch): Run {
    const known = runs.get(launch.pid)
    if (known?.since === launch.since) return known
    for (const pid of runs.keys()) if (!isAlive(pid)) runs.delete(pid)
    const sessions = new Map(launch.nativeId ? [[launch.nativeId, launch.since]] : [])
    const run = { ...launch, sessions, depth: Number.POSITIVE_INFINITY, changed: new AbortController() }
    runs.set(run.pid, run)
    for (const { session: id } of boundProcesses(db)) {
      const session = sessionById(db, id)
      if (session) claim(run, session, run.since)
    }
    return run
  }

  function claim(run: Run, session: Session, since: number): void {
    if (session.agent !== run.agent.name || session.parentNativeId) return
    const isOwn = owns(run, session)
    if (isOwn === false) run.sessions.delete(session.nativeId)
    if (isOwn && !run.sessions.has(session.nativeId)) run.sessions.set(session.nativeId, since)
  }

  /** Undefined where nothing tells, as once the agent has ended. */
  function owns(run: Run, { id, nativeId }: Session): boolean | undefined {
    const hooked = processOf(db, id)
    const above = hooked ? [...ancestry(hooked.pid)] : []
    if (above.length === 0)
      return run.agent.callerId?.({ meta: {}, parentPid: run.pid }, run.env) === nativeId || undefined
    const depth = above.findIndex(({ pid }) => pid === run.pid)
    if (depth < 0 || depth > run.depth) return isAlive(run.pid) ? false : undefined
    if (depth < run.depth && Number.isFinite(run.depth)) run.sessions.clear()
    run.depth = depth
    return true
  }

  function sessionsOf({ agent, sessions }: Run): Session[] {
    return [...sessions.keys()]
      .flatMap((nativeId) => sessionByNativeId(db, agent.name, nativeId) ?? [])
      .sort((a, b) => b.updatedAt - a.updatedAt)
  }

  function limitOf(run: Run): Session | undefined {
    return sessionsOf(run).find(
      (session) => isAtLimit(session) && session.statusSince >= (run.sessions.get(session.nativeId) ?? run.since),
    )
  }

  return {
    async limitIn(launch, patience) {
      const run = runOf(launch)
      run.changed.abort()
      run.changed = new AbortController()
      if (!limitOf(run)) await delay(patience, undefined, { signal: run.changed.signal, ref: false }).catch(() => {})
      return limitOf(run)
    },
    sessionsOf: (launch) => sessionsOf(runOf(launch)),
    see(session) {
      for (const run of runs.values()) claim(run, session, Math.max(run.since, Date.now() - HOOK_DELAY))
      const owners = [...runs.values()].filter(
        ({ agent, sessions }) => agent.name === session.agent && sessions.has(session.nativeId),
      )
      for (const run of owners) if (limitOf(run)) run.changed.abort()
      return owners.length > 0
    },
  }
}
