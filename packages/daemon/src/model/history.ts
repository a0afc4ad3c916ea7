import type { Action, Image, Text } from './message.ts'

/**
 * A conversation in the one shape that every provider accepts, as `repair` leaves it: it opens with the user, ends on
 * a reply without calls, and has no blank text, reasoning or lone surrogates.
 */
export type History = Step[]

export type Step = Prompt | Reply

export interface Prompt {
  role: 'user'
  parts: (Text | Image)[]
}

/** Text, then calls. At least one of the two is present. */
export interface Reply {
  role: 'assistant'
  text?: string
  calls: AnsweredCall[]
}

export interface AnsweredCall {
  /** Unique in the history; at most 40 letters, digits and underscores. */
  id: string
  /** At most 64 letters, digits, underscores and dashes. */
  name: string
  input: Record<string, unknown>
  action?: Action
  /** Never blank. */
  output: string
  isError: boolean
  /** Empty when `isError`. */
  images: Image[]
}
