import type { Environment } from '@handshake/core/environment'
import { type MissingTools, missingTools } from '../../handoff/missing-tools.ts'
import type { Ancestry } from '../../history/sessions/lineage.ts'
import type { Message } from '../../model/message.ts'
import { equipmentOf } from '../../system/agents/equipment.ts'
import { agents } from '../../system/agents/index.ts'
import { callerEnvironment } from './host.ts'
import type { Move } from './move.ts'

/** Compares the agents' settings as they are now, in the directory where the work goes on. */
export function toolsLeftBehind(
  { env }: { env: Environment },
  { lineage }: Ancestry,
  { agent, host, request }: Move,
  messages: readonly Message[],
): MissingTools {
  const earlier = agents.filter(({ name }) => lineage.some((session) => session.agent === name))
  const sources = earlier
    .filter((each) => each !== agent)
    .map((each) => equipmentOf(each, callerEnvironment(env, each, request.env), host.cwd))
  const target = equipmentOf(agent, host.env, host.cwd)
  return missingTools({ sources, target, agent, returns: earlier.includes(agent), messages })
}
