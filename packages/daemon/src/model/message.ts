import type { z } from 'zod'
import type { ActionShape } from './action-shape.ts'

/** The neutral conversation: what every agent's transcript is read into, and written from. */
export interface Message {
  role: Role
  parts: Part[]
  /** Epoch milliseconds. */
  time?: number
}

/**
 * `user` is only what a person said. `tool` holds results. `system` holds compaction summaries and notices.
 * Context that an agent injects by itself is no message at all; it stays in the raw records.
 */
export type Role = 'user' | 'assistant' | 'tool' | 'system'

export type Part = Text | Reasoning | Image | ToolCall | ToolResult | Summary | Notice

export interface Text {
  type: 'text'
  text: string
}

/** Shown to people, never carried to another agent. */
export interface Reasoning {
  type: 'reasoning'
  text: string
}

export interface Image {
  type: 'image'
  mediaType: string
  /** Base64. */
  data: string
}

export interface ToolCall {
  type: 'tool_call'
  id: string
  name: string
  input: unknown
  /** What the call does, where it is something that every agent can do. */
  action?: Action
}

export type Action = z.infer<typeof ActionShape>
export type Todo = Extract<Action, { kind: 'todos' }>['items'][number]

export interface ToolResult {
  type: 'tool_result'
  callId: string
  output: string
  /** The tool failed, or the command exited with a status other than 0. */
  isError?: boolean
  /** The user refused the call, so it never ran. */
  declined?: boolean
  /** The agent kept no result, so the call may have passed or failed. `output` only says so. */
  unrecorded?: boolean
  images?: Image[]
  /** The side file that holds the whole output, where the transcript has only a preview. */
  file?: string
  /** The call only started something, which a later `finished` notice ends. */
  background?: boolean
}

/** What an agent's compaction left of everything before it. */
export interface Summary {
  type: 'summary'
  text: string
}

/** Something that happened to the session: an API error or limit, an interruption, or background work ending. */
export interface Notice {
  type: 'notice'
  kind: 'error' | 'interrupted' | 'finished'
  text: string
  /** For `finished`, the call that started the work. */
  callId?: string
}

/** A message of one part. */
export function only(role: Role, part: Part): Message {
  return { role, parts: [part] }
}

/** The parts of one type among some messages, in order. */
export function partsOf<T extends Part['type']>(messages: readonly Message[], type: T): Extract<Part, { type: T }>[] {
  const isWanted = (part: Part): part is Extract<Part, { type: T }> => part.type === type
  const found: Extract<Part, { type: T }>[] = []
  for (const { parts } of messages) for (const part of parts) if (isWanted(part)) found.push(part)
  return found
}

export function holds({ parts }: Message, type: Part['type']): boolean {
  return parts.some((part) => part.type === type)
}

/** What was said in a message, without its tool activity. */
export function textOf(message: Message): string {
  return partsOf([message], 'text')
    .map(({ text }) => text)
    .join('\n\n')
}

/** Whether a result tells how its call ended. */
export function isOutcome({ declined, background, unrecorded }: ToolResult): boolean {
  return !declined && !background && !unrecorded
}

export function isOpen({ status }: Todo): boolean {
  return status === 'pending' || status === 'in_progress'
}
