import { codeOf, HandshakeError, messageOf } from '@handshake/core/errors'
import { shellCommand } from '@handshake/core/shell'
import type { Place } from './destination.ts'
import type { Launch, Move, Plan } from './plan.ts'

/** Failures of Handshake's own store or of the disk, which a brief would meet too. */
const NOT_THE_AGENTS = /^(SQLITE_|ENOSPC|EDQUOT)/

/** Carries a plan out. A failure to get the session into the agent comes with the command that starts from the brief. */
export async function offeringBrief(plan: Plan, move: Move, place: Place): Promise<Launch> {
  try {
    return await plan.carryOut()
  } catch (cause) {
    const known = cause instanceof HandshakeError ? cause : undefined
    const isAgents = known ? known.code === 'AGENT_FAILED' : !NOT_THE_AGENTS.test(codeOf(cause) ?? '')
    if (plan.mode === 'brief' || !isAgents) throw cause
    throw new HandshakeError(
      'AGENT_FAILED',
      known?.message ?? `The session could not be written into ${move.agent.label}: ${messageOf(cause)}`,
      `${known?.remedy ?? 'Mend that, then restore again.'} To carry on now, start from the brief: ${briefCommand(move, place)}`,
      { cause },
    )
  }
}

function briefCommand({ session, agent, at }: Move, { dir, worktree }: Place): string {
  const options = Object.entries({ agent: agent.name, at: at?.id, dir, worktree })
  const given = options.flatMap(([name, value]) => (value ? [`--${name}`, value] : []))
  return shellCommand(['handshake', 'restore', session.id, ...given, '--brief'])
}
