import type { Output } from './api.ts'

type Agent = Output<'overview'>['agents'][number]

export function hasPassed(time: string | null, now: number): boolean {
  return time !== null && Date.parse(time) <= now
}

/** A limit passes with nothing saved, so the daemon's last answer is held against the clock. */
export function isLimited({ limited, resetsAt }: Pick<Agent, 'limited' | 'resetsAt'>, now: number): boolean {
  return limited && !hasPassed(resetsAt, now)
}

/**
 * Where work that stopped at a limit can go on: its own agent once that has reset, or else the free one that is most used.
 * A service's PATH may lack an agent, so one that has sessions will do after the installed ones.
 */
export function freeAgentFor(
  stopped: { agent: string; resetsAt: string | null },
  agents: readonly Agent[],
  now: number,
): Agent | undefined {
  const free = agents
    .filter((agent) => agent.restorable && (agent.installed || agent.count > 0) && !isLimited(agent, now))
    .sort((a, b) => Number(b.installed) - Number(a.installed) || b.count - a.count)
  const own = free.find(({ name }) => name === stopped.agent)
  return own && hasPassed(stopped.resetsAt, now) ? own : (free.find((agent) => agent !== own) ?? own)
}
