import type { Receipt } from '../../handoff/carry/carry.ts'
import type { Checkpoint } from '../../model/checkpoint.ts'
import type { Session, SessionName } from '../../model/session.ts'
import type { Agent, Host } from '../../system/agents/agent.ts'
import type { Destination } from './destination.ts'

/** A session, and where it is to go. */
export interface Move {
  session: Session
  at?: Checkpoint
  agent: Agent
  host: Host
  destination: Destination
  budget: number
  redact: boolean
}

export type Mode = 'native' | 'resumed' | 'put-back' | 'brief'

/** What the daemon has left to do: save a new copy, or keep a note until a resumed original's hook asks for it. */
export type FollowUp =
  | { kind: 'save'; session: SessionName; path: string }
  | { kind: 'tell'; session: SessionName; note: string | undefined }

export interface Launch {
  nativeId: string | null
  arguments: string[]
  followUp?: FollowUp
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
  return { nativeId, arguments: agent.writer.resumeArguments(nativeId, host.cwd, host.env) }
}
