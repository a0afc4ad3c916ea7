import type { Part, Role } from '../../model/message.ts'
import type { SavedMessage, Session } from '../../model/session.ts'
import type { Status } from '../../model/status.ts'
import { isoTime } from '../../model/time.ts'
import type { Database } from '../../system/store/database.ts'
import type { Thread } from './threads.ts'
import { isThreadArchived, isThreadPinned } from './tidying.ts'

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
  /** The host that it was imported or pulled from. Null for a session of this machine. */
  machine: string | null
}

/** A thread as the API gives it: its newest session, and how the conversation got there. */
export interface ThreadView extends SessionView {
  /** The id of its first session. */
  thread: string
  path: Pick<Session, 'id' | 'agent'>[]
  pinned: boolean
  archived: boolean
}

export interface MessageView {
  id: number
  role: Role
  parts: Part[]
  createdAt: string | null
  /** False for a turn that was rewound. */
  live: boolean
  /** Only with the originals: whose session it was said in. Null, like its time, in a copy whose origin cannot tell. */
  agent?: string | null
  /** Likewise. It changes when the message does. */
  stamp?: number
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
    machine: session.machine,
  }
}

export function viewThread(db: Database, thread: Thread): ThreadView {
  return {
    ...viewSession(thread.newest),
    ...viewPath(thread),
    pinned: isThreadPinned(db, thread),
    archived: isThreadArchived(db, thread),
  }
}

export function viewPath({ id, path }: Thread): Pick<ThreadView, 'thread' | 'path'> {
  return { thread: id, path: path.map(({ id, agent }) => ({ id, agent })) }
}

export function viewMessage({ id, role, parts, time, live }: SavedMessage): MessageView {
  return { id, role, parts, createdAt: time === undefined ? null : isoTime(time), live }
}
