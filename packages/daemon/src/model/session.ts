import type { Message } from './message.ts'
import type { Status } from './status.ts'
import { oneLine } from './text.ts'

/** One conversation in one agent. Times are epoch milliseconds. */
export interface Session {
  id: string
  agent: string
  nativeId: string
  /** For a subagent: the native id of the session that started it, and that session's tool call. */
  parentNativeId: string | null
  parentCallId: string | null
  /** The native id of the session that this one was forked from, in the same agent. */
  forkedFrom: string | null
  /** The session that this one was restored from, and that session's head at the time: 0 for its very start. */
  restoredFrom: string | null
  restoredHead: number | null
  /** The host that it came from. Null for a session of this machine. */
  machine: string | null
  title: string | null
  titleSource: TitleSource | null
  cwd: string | null
  project: string | null
  branch: string | null
  model: string | null
  status: Status
  statusReason: string | null
  statusSince: number
  /** At a usage limit, when it ends, where the agent says. */
  resetsAt: number | null
  /** The time of the newest report on the status, whether or not it changed it. */
  statusSeenAt: number
  startedAt: number
  updatedAt: number
  /** The last message of the live branch. */
  head: number | null
  messageCount: number
}

/** What an agent knows a session by. */
export type SessionName = Pick<Session, 'agent' | 'nativeId'>

export const TITLE_LENGTH = 100

/** Where a title came from, weakest first. `user` was set in the agent, and `name` with `handshake rename`. */
export const titleSources = ['prompt', 'agent', 'user', 'checkpoint', 'name'] as const
export type TitleSource = (typeof titleSources)[number]

export interface SavedMessage extends Message {
  /** Rises along a branch, and roughly with time across sessions. */
  id: number
  parent: number | null
  /** On the live branch. */
  live: boolean
  /** Written by a restore, so a copy of something said in another session. */
  carried: boolean
  /** Set when long content was cut from `parts`: the raw chunk and the entry that give it back. */
  origin?: { chunk: number; key: string }
}

export function retitle(session: Session, text: string, source: TitleSource): void {
  const title = oneLine(text, TITLE_LENGTH)
  const outranked = session.titleSource && titleSources.indexOf(session.titleSource) > titleSources.indexOf(source)
  if (title && !outranked) Object.assign(session, { title, titleSource: source })
}

/** Makes a session the copy of another, as that was at a message. */
export function linkCopy(copy: Session, origin: Session, head: number | null): void {
  Object.assign(copy, { restoredFrom: origin.id, restoredHead: head })
  if (origin.titleSource === 'name') retitle(copy, origin.title ?? '', 'name')
}

/** Gives a message that was saved abridged its whole content back. */
export type Unabridge = (message: SavedMessage) => SavedMessage
