import { ancestryOf } from '../../history/sessions/lineage.ts'
import { findAgent } from '../../system/agents/index.ts'
import { recordedGuidance } from '../../system/store/recorded-guidance.ts'
import { type DestinationNeeds, destinationOf } from './destination.ts'
import type { RestoreRequest } from './move.ts'

/**
 * What the request thread finds out while a restore's own thread starts and reads the conversation. Whatever is
 * missing or fails here, the restore does itself, and so reports the failure as its own.
 */
export function headStart(needs: DestinationNeeds, request: RestoreRequest): Pick<RestoreRequest, 'tree' | 'recorded'> {
  const { session, worktree, instructions } = request
  const ancestry = ancestryOf(needs.db, session)
  const isInPlace = worktree === undefined && !ancestry.origins.get(session.id)
  // Its own agent is likely to resume the original, and then nothing is carried.
  const source = session.agent === request.agent || instructions === false ? undefined : findAgent(session.agent)
  const leftToRestore = (): undefined => undefined
  return {
    tree: isInPlace
      ? destinationOf(needs, ancestry, request)
          .then(({ tree }) => tree)
          .catch(leftToRestore)
      : undefined,
    recorded: source && recordedGuidance(needs.db, session.id, source).catch(leftToRestore),
  }
}
