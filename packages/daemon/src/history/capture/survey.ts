import type { Home } from '@handshake/core/home'
import type { Logger } from 'pino'
import type { Agent, Stray } from '../../system/agents/agent.ts'
import type { Database } from '../../system/store/database.ts'
import { lastHookTime } from '../../system/store/health.ts'
import { agentsWithSigns, dropSignsUpTo, setSign } from '../../system/store/signs.ts'
import { progressOf } from '../../system/store/sources.ts'
import { unreportedAt } from './quiet-hooks.ts'
import { idleBefore, mostlyUnknownAt, savedUpTo } from './stalls.ts'
import type { AgentStore, KnownStores } from './stores.ts'

const SURVEY_EVERY = 5 * 60_000

/**
 * Looks for the signs of a stall that no hook or save brings: conversations that are not read, a rising share of unknown
 * records, and hooks that are quiet.
 */
export interface Survey {
  /** Never rejects. */
  run(): Promise<void>
  runIfDue(): void
  /** The file or table that the last run found. It is not stored, since it may be an excluded session's. */
  strayOf(agent: string): string | undefined
  close(): Promise<void>
}

export function createSurvey(db: Database, home: Home, log: Logger, stores: KnownStores): Survey {
  const strays = new Map<string, Stray | undefined>()
  let lastRun = Date.now()
  let running = Promise.resolve()
  let closed = false

  function firstStray({ agent, env }: AgentStore, after: number): Stray[] {
    const [stray] = agent.transcripts.strays(env, {
      after,
      find: (id) => agent.transcripts.find(env, id, progressOf(db, agent.name, id)?.source.path),
    })
    return stray ? [stray] : []
  }

  /** An agent without its usual folders may still report by hooks, or have left a sign that is to be cleared. */
  function isInUse(agent: Agent): boolean {
    return (
      stores.present().some((store) => store.agent === agent) ||
      (lastHookTime(db, agent.name) ?? 0) > idleBefore() ||
      agentsWithSigns(db).includes(agent.name)
    )
  }

  async function survey(agent: Agent): Promise<void> {
    if (!isInUse(agent)) return
    const own = stores.all.filter((store) => store.agent === agent)
    const unreported = await unreportedAt(db, home, own)
    await db.lock.whenFree(() => {
      const saved = savedUpTo(db, agent.name)
      const [stray] = own.flatMap((store) => firstStray(store, saved))
      strays.set(agent.name, stray)
      dropSignsUpTo(db, agent.name, saved)
      setSign(db, agent.name, 'share', mostlyUnknownAt(db, agent.name))
      setSign(db, agent.name, 'hooks', unreported)
      setSign(db, agent.name, 'store', stray?.time)
    })
  }

  function run(): Promise<void> {
    lastRun = Date.now()
    running = running.then(async () => {
      for (const agent of new Set(stores.all.map((store) => store.agent))) {
        await new Promise(setImmediate)
        // A store that cannot be read is the sweep's to report.
        if (!closed) await survey(agent).catch((err) => log.debug({ err, agent: agent.name }, 'could not survey'))
      }
    })
    return running
  }

  return {
    run,
    runIfDue() {
      if (Math.abs(Date.now() - lastRun) >= SURVEY_EVERY) void run()
    },
    strayOf: (agent) => strays.get(agent)?.place,
    close() {
      closed = true
      return running
    },
  }
}
