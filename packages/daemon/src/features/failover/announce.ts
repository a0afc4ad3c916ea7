import type { Environment } from '@handshake/core/environment'
import { notify } from '@handshake/core/notify'
import { installedAgents } from '../../handoff/attention/standing.ts'
import { isFresh } from '../../history/capture/responses.ts'
import { allowanceOf } from '../../history/usage/allowance.ts'
import type { Config } from '../../model/config/config.ts'
import type { Session } from '../../model/session.ts'
import { isAtLimit } from '../../model/status.ts'
import { oneLine } from '../../model/text.ts'
import { findAgent } from '../../system/agents/index.ts'
import type { Database } from '../../system/store/database.ts'

/** Gives what to call for every session that is seen. It raises one notification for a limit that no run takes care of. */
export function announceLimits(needs: {
  db: Database
  env: Environment
  config(): Config
}): (session: Session, isInRun: boolean) => void {
  const { db, env, config } = needs
  /** Until they finish a turn, so that trying again in vain raises no second one. */
  const announced = new Set<string>()

  return (session, isInRun) => {
    const { id, agent, title, status, statusSince, parentNativeId } = session
    if (status === 'idle' || status === 'stopped') announced.delete(id)
    if (!isAtLimit(session) || !isFresh(statusSince) || parentNativeId || announced.has(id)) return
    announced.add(id)
    if (isInRun || !config().notifications.enabled) return
    const next = installedAgents(env).find((name) => name !== agent && !allowanceOf(db, name).limited) ?? agent
    const lines = [oneLine(title ?? '', 80), `handshake restore ${id} --agent ${next} --continue`]
    void notify(env, `${findAgent(agent)?.label ?? agent} hit its usage limit`, lines.filter(Boolean).join('\n'))
  }
}
