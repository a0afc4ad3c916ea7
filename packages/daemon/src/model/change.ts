import type { Message } from './message.ts'
import type { SessionName } from './session.ts'
import type { Transition, UsageWindow } from './status.ts'
import type { Tokens } from './tokens.ts'

/** What one raw record means for its session. Readers produce changes; the store applies them in order. */
export type Change = Entry | Facts | StatusChange | Windows | Spent | SideFile | Unknown

/**
 * A step along the conversation. The store keeps messages as a tree with a head, and the live branch is the path from
 * the head to the root. An entry moves the head to `from`, if given, then appends its message there, if it has one.
 *
 * Each `key` is applied once, so records that are repeated or read again change nothing.
 */
export interface Entry {
  type: 'entry'
  key: string
  from?: Position
  message?: Message
  /** Lets a known key replace its message's content, for agents that update records in place. */
  revises?: boolean
}

/** A place in the tree. One that names an unknown key leaves the head alone, bridging the gap in record order. */
export type Position =
  | { at: 'start' }
  /** Where the head stood once that entry was applied. If a `parent` is unknown, the gap is counted. */
  | { at: 'after'; key: string; parent?: boolean }
  /** Just before that entry's message. */
  | { at: 'before'; key: string }
  /** Like `after`, but only if that entry lies on an abandoned branch. */
  | { at: 'other-branch'; key: string }
  /** Just before the user's nth message from the end of the live branch. */
  | { at: 'prompts-back'; count: number }

/** Later facts replace earlier ones, except that an agent's title never replaces the user's. */
export interface Facts {
  type: 'facts'
  cwd?: string
  model?: string
  branch?: string
  title?: { text: string; by: 'user' | 'agent' }
  startedAt?: number
  /** For a subagent whose records, rather than its location, name its parent. */
  parent?: ParentLink
  /** The native id of the session that this one was forked from. */
  forkedFrom?: string
  /** The agent ran the session for itself, to review, remember or name something. */
  internal?: boolean
  /** The session of which the agent's own import made this one a copy. */
  importedFrom?: SessionName
}

export interface ParentLink {
  nativeId: string
  /** The parent's tool call that started the subagent. */
  callId?: string
}

export interface StatusChange extends Transition {
  type: 'status'
}

/** How much of the agent's plan was used at that time. */
export interface Windows {
  type: 'windows'
  windows: UsageWindow[]
  time: number
}

/**
 * What one request to a model used. It counts once, however many records and sessions repeat it: a later change with its
 * key replaces it, unless that has less output.
 */
export interface Spent extends Tokens {
  type: 'tokens'
  /** Like `time`, the same wherever the request is repeated. */
  key: string
  time: number
  model?: string
  /** In dollars, where the agent recorded it. */
  cost?: number
  /** Where the records tell. `here` always counts, and `elsewhere` only while no other session has the request. */
  made?: 'here' | 'elsewhere'
}

/** A file to save with the session, named relative to its source's `sideFolder`. */
export interface SideFile {
  type: 'file'
  name: string
}

/** A record that the reader does not understand. It is kept raw and counted under `kind`. */
export interface Unknown {
  type: 'unknown'
  kind: string
}
