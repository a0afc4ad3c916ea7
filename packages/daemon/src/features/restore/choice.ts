import { isAtLimit, type Status } from '../../model/status.ts'

interface Candidate {
  name: string
  limited: boolean
  /** Of its sessions. */
  count: number
}

interface Source {
  agent: string
  status: Status
  statusReason: string | null
}

/** The best place to carry on comes first: not at its limit, the session's own unless a limit cut it off, and most used. */
export function rankAgents<Agent extends Candidate>(agents: readonly Agent[], source: Source | undefined): Agent[] {
  const leaving = source !== undefined && isAtLimit(source)
  const rank = ({ name, limited }: Agent): number => 2 * Number(limited) + Number((name === source?.agent) === leaving)
  return agents.toSorted((a, b) => rank(a) - rank(b) || b.count - a.count)
}

/** Where a limit cut the session off, the next agent should go on with it at once. */
export function continuesByDefault(source: Source | undefined, at: string | undefined): boolean {
  return !at && source !== undefined && isAtLimit(source)
}
