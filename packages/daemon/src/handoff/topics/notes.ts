// What an agent or a person may write for a topic handoff.
import { HandshakeError } from '@handshake/core/errors'
import { z } from 'zod'

/** Offered as a string, which keeps the tool list small. An array is taken as its lines. */
const Lines = z.preprocess(
  (value) => (Array.isArray(value) ? value.join('\n') : (value ?? undefined)),
  z.string().optional(),
)

const Fields = z.object({
  objective: Lines.optional(),
  progress: Lines.optional().describe('With files and lines'),
  current_state: Lines.optional(),
  pending: Lines.optional(),
  blockers: Lines.optional(),
  background: Lines.optional().describe('Work still running'),
  how_to_resume: Lines.optional(),
})

const Nested = Fields.extend({ topic: Lines, name: Lines, title: Lines, decisions: Lines }).partial()

export const TopicNotes = z.object({
  topic: z
    .union([z.string(), z.looseObject({})])
    .optional()
    .describe("The handoff's name"),
  ...Fields.shape,
})

export type TopicInput = z.output<typeof TopicNotes> & {
  title?: string
  summary?: string
  decisions?: string | readonly string[]
}

export function wantsTopic(input: z.output<typeof TopicNotes>): boolean {
  return input.topic !== undefined || Fields.keyof().options.some((field) => input[field]?.trim())
}

/** Some models put the fields inside `topic`. */
export function flattened({ topic, ...rest }: TopicInput): TopicInput & { topic?: string } {
  if (typeof topic !== 'object') return { ...rest, topic }
  const nested = Nested.safeParse(topic)
  if (!nested.success)
    throw new HandshakeError('INVALID_REQUEST', z.prettifyError(nested.error), 'Give each field of `topic` as text.')
  const { name, title, ...fields } = nested.data
  return { ...rest, ...fields, topic: fields.topic ?? name ?? title }
}
