import type { Home } from '@handshake/core/home'
import { readLedger } from '@handshake/hooks/install/ledger'
import type { Agent, Hint } from '../../system/agents/agent.ts'
import { agents } from '../../system/agents/index.ts'

/**
 * Whose hook this is, and what it says. An agent may also run the hooks in another's settings. Such a hook counts as its
 * own, unless `setup` gave it hooks too: those say the same.
 */
export function readHook(
  home: Home,
  addressee: Agent,
  payload: unknown,
  event?: string,
): { agent: Agent; hint: Hint } | undefined {
  const agent = agents.find((each) => each.claimsHook?.(payload)) ?? addressee
  if (agent !== addressee && hasOwnHooks(home, agent)) return undefined
  const hint = agent.hint(payload, event)
  return hint && { agent, hint }
}

function hasOwnHooks(home: Home, { name }: Agent): boolean {
  return readLedger(home).some(({ owner, additions }) => owner === name && additions.some((each) => 'argv' in each))
}
