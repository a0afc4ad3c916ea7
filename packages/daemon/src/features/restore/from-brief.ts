import type { Home } from '@handshake/core/home'
import { MAX_BRIEF_BYTES, renderBrief } from '../../handoff/brief.ts'
import { relocate } from '../../handoff/carry/relocate.ts'
import { BYTES_A_TOKEN, textTokens } from '../../handoff/carry/tokens.ts'
import { type GatherNeeds, gather, redactedHandoff } from '../../handoff/gather.ts'
import { saveBrief } from '../../handoff/saved-briefs.ts'
import { briefPrompt } from '../../model/marks.ts'
import type { Move, Plan } from './plan.ts'

/** A new session that starts from the brief alone. It needs nothing of the agent's formats. */
export async function fromBrief(
  needs: GatherNeeds & { home: Home },
  { session, at, agent, destination, budget, redact }: Move,
): Promise<Plan> {
  const gathered = await gather(needs, session, { at, git: destination.tree.then(({ git }) => git) })
  const { relocation } = destination
  const { value: handoff, found } = redact ? redactedHandoff(gathered) : { value: gathered.handoff, found: {} }
  // A little under the budget, for what quoting adds.
  const brief = renderBrief(
    relocation ? relocate(handoff, relocation) : handoff,
    Math.min(MAX_BRIEF_BYTES, budget * BYTES_A_TOKEN * 0.85),
  )
  const leftOut = gathered.conversation.messages.length

  return {
    mode: 'brief',
    receipt: { whole: 0, shortened: 0, leftOut, tokens: textTokens(brief), budget, redacted: found },
    async carryOut() {
      const path = saveBrief(needs.home, session.id, brief)
      return { nativeId: null, arguments: agent.writer.startArguments(briefPrompt(session.id, path, at?.id), path) }
    },
  }
}
