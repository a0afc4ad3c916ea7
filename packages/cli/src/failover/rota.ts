import type { Api } from '@handshake/daemon/api/operations/index'

/** A provider's clock may be a little behind ours, and an agent is tried only once for each reset. */
const RESET_MARGIN = 5000
const NEVER = Number.POSITIVE_INFINITY

type Agents = Api['plan-run']['output']['agents']

export type Member = Agents[number] & {
  /** From when it can work, in epoch milliseconds. */
  readyAt: number
}

/** Whose turn it is. */
export interface Rota {
  first: Member
  noteLimit(agent: Member, resetsAt: string | null): void
  /** Leaves an agent out for the rest of the run. */
  drop(agent: Member): void
  /** The first agent that is ready, or else the one that will be soonest. Allowances tell of limits met elsewhere. */
  next(allowances: Api['allowances']['output']): Member | undefined
}

export function createRota([head, ...rest]: Agents, now: () => number = Date.now): Rota {
  const first = { ...head, readyAt: 0 }
  const members = [first, ...rest.map((agent) => ({ ...agent, readyAt: 0 }))]

  /** A reset that has passed is worth a try only if the agent has had none since. */
  function readyAfter({ readyAt }: Member, resetsAt: string | null): number {
    const ready = resetsAt === null ? 0 : Date.parse(resetsAt) + RESET_MARGIN
    return ready > Math.min(now(), readyAt) ? ready : NEVER
  }

  return {
    first,
    noteLimit(agent, resetsAt) {
      agent.readyAt = readyAfter(agent, resetsAt)
    },
    drop(agent) {
      agent.readyAt = NEVER
    },
    next(allowances) {
      const waits = members.map((member) => {
        const allowance = allowances.find(({ agent }) => agent === member.name)
        const readyAt = Math.max(member.readyAt, allowance?.limited ? readyAfter(member, allowance.resetsAt) : 0)
        return { member, readyAt }
      })
      const soonest = waits.filter(({ readyAt }) => readyAt !== NEVER).sort((a, b) => a.readyAt - b.readyAt)[0]
      const chosen = waits.find(({ readyAt }) => readyAt <= now()) ?? soonest
      return chosen && Object.assign(chosen.member, { readyAt: chosen.readyAt })
    },
  }
}
