import { z } from 'zod'
import { parseTime } from '../../../model/time.ts'
import { ContentPart } from '../gemini-parts.ts'
import { optionalText } from '../lenient.ts'

const PartOrText = z.union([z.string().transform((text): ContentPart => ({ text })), ContentPart])
const Content = z.union([z.array(PartOrText), PartOrText.transform((part) => [part])])

const Time = z.string().transform(parseTime).optional()

const Call = z.object({
  id: z.string(),
  name: z.string(),
  args: z.unknown().optional(),
  status: z.string().optional(),
  timestamp: Time,
  result: Content.nullish(),
})
export type Call = z.infer<typeof Call>

export const LoggedMessage = z.object({
  id: z.string(),
  type: z.string(),
  timestamp: Time,
  content: Content.nullish().transform((parts) => parts ?? []),
  /** What the user typed, where Gemini added files or context to it. */
  displayContent: Content.nullish(),
  thoughts: z.array(z.object({ subject: z.string().default(''), description: z.string().default('') })).default([]),
  model: z.string().optional(),
  toolCalls: z.array(Call).default([]),
})
export type LoggedMessage = z.infer<typeof LoggedMessage>

export const Metadata = z.object({
  startTime: Time,
  kind: optionalText,
  summary: z.string().optional(),
  messages: z.array(z.unknown()).optional(),
})
export type Metadata = z.infer<typeof Metadata>

export const Patch = z.object({ removeIds: z.array(z.string()).default([]) })
