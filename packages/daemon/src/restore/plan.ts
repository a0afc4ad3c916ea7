import type { Agent, Host } from '../agents/agent.ts'
import type { Receipt } from '../handoff/carry.ts'
import type { Session } from '../model/session.ts'

/** A session, and where it is to go. */
export interface Move {
  session: Session
  agent: Agent
  host: Host
  budget: number
  redact: boolean
}

export type Mode = 'native' | 'resumed' | 'put-back' | 'brief'

export interface Launch {
  nativeId: string | null
  arguments: string[]
}

/** One way to restore, worked out without writing anything. */
export interface Plan {
  mode: Mode
  receipt: Receipt
  /** Where it is known beforehand. */
  launch?: Launch
  carryOut(): Promise<Launch>
}

export function resuming({ agent, host }: Move, nativeId: string): Launch {
  return { nativeId, arguments: agent.writer.resumeArguments(nativeId, host.cwd) }
}
