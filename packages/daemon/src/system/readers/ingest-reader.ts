import { z } from 'zod'
import type { Entry } from '../../model/change.ts'
import type { Message } from '../../model/message.ts'
import type { Reader } from '../agents/agent.ts'

/** The raw records of a posted session are its messages, as they were posted. */
export const INGEST_FORMAT = 'ingest'

export const PostedId = z.union([z.string().min(1).max(500), z.number()], 'expected a string of 1 to 500 characters')

export const PostedMessage = z.object({
  id: PostedId,
  role: z.enum(['user', 'assistant', 'system', 'tool']),
  content: z.union([z.string(), z.array(z.looseObject({ text: z.string().optional() }))]),
  created_at: z
    .union([z.number(), z.string().refine((text) => !Number.isNaN(Date.parse(text)), 'expected an ISO 8601 time')])
    .nullish(),
})

export function ingestReader(): Reader {
  return { state: () => undefined, read: (record) => [entryOf(PostedMessage.parse(record))] }
}

export function entryOf({
  id,
  role,
  content,
  created_at,
}: z.infer<typeof PostedMessage>): Entry & { message: Message } {
  const text = typeof content === 'string' ? content : content.flatMap((block) => block.text ?? []).join('\n\n')
  const parts: Message['parts'] = [
    role === 'tool' ? { type: 'tool_result', callId: String(id), output: text } : { type: 'text', text },
  ]
  return { type: 'entry', key: `id:${id}`, message: { role, parts, time: timeOf(created_at) }, revises: true }
}

/** Numbers are epoch seconds or milliseconds, which do not overlap for any date after 1973. */
function timeOf(time: number | string | null | undefined): number | undefined {
  if (typeof time === 'number') return time < 1e11 ? time * 1000 : time
  return time ? Date.parse(time) : undefined
}
