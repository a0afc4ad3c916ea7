import { carry } from '../../handoff/carry/carry.ts'
import { type GatherNeeds, gather } from '../../handoff/gather.ts'
import { redact } from '../../system/redact/redact.ts'
import { markCarried } from '../../system/store/messages.ts'
import { openSession, updateSession } from '../../system/store/sessions.ts'
import { writtenSource } from './confirm.ts'
import { type Move, type Plan, resuming } from './plan.ts'

/** A new session in the agent's own format. */
export async function nativeCopy(needs: GatherNeeds, move: Move): Promise<Plan> {
  const { db } = needs
  const { session, at, agent, host, destination, budget, redact: redacting } = move
  const { conversation, handoff } = await gather(needs, session, { at, git: destination.tree.then(({ git }) => git) })
  const { history, receipt } = carry({
    ...conversation,
    handoff,
    budget,
    redacting,
    relocation: destination.relocation,
  })
  const title = session.title ?? 'Restored session'

  function link(nativeId: string): void {
    db.transaction(() => {
      const copy = openSession(db, agent.name, nativeId, Date.now())
      updateSession(db, { ...copy, restoredFrom: session.id, restoredHead: at ? at.head : session.head })
      // The watcher may have saved some of the copy already. The rest is recognised by its last message.
      markCarried(db, copy.id)
    })
  }

  return {
    mode: 'native',
    receipt,
    async carryOut() {
      const draft = {
        title: redacting ? redact(title).value : title,
        branch: handoff.git?.branch ?? undefined,
        history,
        // Were the daemon killed between the write and the link, the copy would pass for new work.
        onNamed: link,
      }
      const nativeId = await agent.writer.write(draft, host)
      link(nativeId)
      const { path } = writtenSource(agent, host, nativeId)
      return { ...resuming(move, nativeId), followUp: { kind: 'save', session: { agent: agent.name, nativeId }, path } }
    },
  }
}
