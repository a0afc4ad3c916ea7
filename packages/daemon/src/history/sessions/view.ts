import type { Part, Role } from '../../model/message.ts'
import type { SavedMessage, Session } from '../../model/session.ts'
import type { Status } from '../../model/status.ts'
import { isoTime } from '../../model/time.ts'

/** A session as the API gives it. */
export interface SessionView {
  id: string
  agent: string
  nativeId: string
  title: string | null
  cwd: string | null
  project: string | null
  branch: string | null
  model: string | null
  status: Status
  statusReason: string | null
  statusSince: string
  /** At a usage limit, when it ends, where the agent says. */
  resetsAt: string | null
  messageCount: number
  startedAt: string
  updatedAt: string
  restoredFrom: string | null
}

export interface MessageView {
  id: number
  role: Role
  parts: Part[]
  createdAt: string | null
  /** False for a turn that was rewound. */
  live: boolean
}

export function viewSession(session: Session): SessionView {
  const { id, agent, nativeId, title, cwd, project, branch, model, status, statusReason, messageCount, restoredFrom } =
    session
  return {
    ...{ id, agent, nativeId, title, cwd, project, branch, model, status, statusReason },
    statusSince: isoTime(session.statusSince),
    resetsAt: session.resetsAt === null ? null : isoTime(session.resetsAt),
    messageCount,
    startedAt: isoTime(session.startedAt),
    updatedAt: isoTime(session.updatedAt),
    restoredFrom,
  }
}

export function viewMessage({ id, role, parts, time, live }: SavedMessage): MessageView {
  return { id, role, parts, createdAt: time === undefined ? null : isoTime(time), live }
}
