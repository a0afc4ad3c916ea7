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
/** A run whose agent has gone asks once more, unless it was killed too. */
const LAST_CALL = 60_000

/** An agent's process that `handshake run` has started. */
export interface Launch {
  agent: Agent
  pid: number
  since: number
  /** The session that it was told to resume, or was last known to have. */
  nativeId?: string
  env: Environment
}

interface Run extends Launch {
  /** Its sessions by native id, each with the time from which a limit there is this run's. */
  sessions: Map<string, number>
  /** How far below `pid` its hooks come from. An agent that it starts as a tool is always deeper. */
  depth: number
  askedAt: number
  changed: AbortController
}

/** A run's session that is at a limit, or else its latest. */
export interface Standing {
  session: Session
  limited: boolean
}

/** Knows which sessions belong to which run. It keeps nothing that a new daemon could not work out again. */
export interface Runs {
  /**
   * Waits up to `patience` milliseconds for a session that is at a limit, or for a latest one that the launch does not
   * name. The caller keeps that name, since a new daemon cannot trace a session to an agent that has ended.
   */
  newsOf(launch: Launch, patience: number): Promise<Standing | undefined>
  /** The most recently active first. */
  sessionsOf(launch: Launch): Session[]
  /** Forgets a run, and says how it stood. */
  end(launch: Launch): Standing | undefined
  /** Call it whenever a save, or a hook that was fired at `time`, shows a session. Tells whether that belongs to a run. */
  see(session: Session, time?: number): boolean
}

export function createRuns(db: Database): Runs {
  const runs = new Map<number, Run>()

  function runOf(launch: Launch): Run {
    const known = runs.get(launch.pid)
    if (known?.since === launch.since) return Object.assign(known, { nativeId: launch.nativeId, askedAt: Date.now() })
    const run: Run = {
      ...launch,
      sessions: new Map(launch.nativeId ? [[launch.nativeId, launch.since]] : []),
      depth: Number.POSITIVE_INFINITY,
      askedAt: Date.now(),
      changed: new AbortController(),
    }
    runs.set(run.pid, run)
    for (const { session: id } of boundProcesses(db)) {
      const session = sessionById(db, id)
      if (session) claim(run, session, run.since)
    }
    return run
  }

  /** Tells whether the session is the run's. */
  function claim(run: Run, { id, agent, nativeId, parentNativeId }: Session, since: number): boolean {
    if (agent !== run.agent.name || parentNativeId) return false
    const hooked = processOf(db, id)
    const above = hooked ? [...ancestry(hooked.pid)] : []
    const depth = above.findIndex(({ pid }) => pid === run.pid)
    const isHookedBelow = depth >= 0 && depth <= run.depth
    if (isHookedBelow) {
      // What was claimed so far came from an agent that this one started.
      if (depth < run.depth && Number.isFinite(run.depth)) run.sessions.clear()
      run.depth = depth
    } else if (above.length > 0 && isAlive(run.pid)) run.sessions.delete(nativeId)

    if (run.sessions.has(nativeId)) return true
    const isOwn =
      above.length > 0 ? isHookedBelow : run.agent.callerId?.({ meta: {}, parentPid: run.pid }, run.env) === nativeId
    if (isOwn) run.sessions.set(nativeId, since)
    return isOwn
  }

  function sessionsOf({ agent, sessions }: Run): Session[] {
    return [...sessions.keys()]
      .flatMap((nativeId) => sessionByNativeId(db, agent.name, nativeId) ?? [])
      .sort((a, b) => b.updatedAt - a.updatedAt)
  }

  function standingOf(run: Run): Standing | undefined {
    const sessions = sessionsOf(run)
    const limited = sessions.find(
      (session) => isAtLimit(session) && session.statusSince >= (run.sessions.get(session.nativeId) ?? run.since),
    )
    const session = limited ?? sessions[0]
    return session && { session, limited: session === limited }
  }

  function newsOf(run: Run): Standing | undefined {
    const standing = standingOf(run)
    return standing?.limited || standing?.session.nativeId !== run.nativeId ? standing : undefined
  }

  return {
    async newsOf(launch, patience) {
      const run = runOf(launch)
      run.changed.abort()
      run.changed = new AbortController()
      if (!newsOf(run)) await delay(patience, undefined, { signal: run.changed.signal, ref: false }).catch(() => {})
      return newsOf(run)
    },
    sessionsOf: (launch) => sessionsOf(runOf(launch)),
    end(launch) {
      const run = runOf(launch)
      runs.delete(run.pid)
      return standingOf(run)
    },
    see(session, time = Date.now()) {
      for (const { pid, askedAt } of runs.values())
        if (Date.now() - askedAt > LAST_CALL && !isAlive(pid)) runs.delete(pid)
      const owners = [...runs.values()].filter((run) => claim(run, session, Math.max(run.since, time - HOOK_DELAY)))
      for (const run of owners) if (newsOf(run)) run.changed.abort()
      return owners.length > 0
    },
  }
}
