import { z } from 'zod'
import { Json } from '../json.ts'

export const SessionInfo = z.object({
  parentID: z.string().optional(),
  directory: z.string().optional(),
  title: z.string().optional(),
  permission: z
    .array(z.object({ permission: z.string(), action: z.string() }))
    .optional()
    .catch(undefined),
  time: z.object({ created: z.number() }),
})

export const Failure = z.object({
  name: z.string(),
  data: z
    .object({
      message: z.string().optional(),
      statusCode: z.number().optional(),
      responseBody: z.string().optional(),
      responseHeaders: z.record(z.string(), z.string()).optional().catch(undefined),
    })
    .catch({}),
})
export type Failure = z.infer<typeof Failure>

export const MessageInfo = z.object({
  id: z.string(),
  role: z.enum(['user', 'assistant']),
  time: z.object({ created: z.number(), completed: z.number().optional() }),
  modelID: z.string().optional(),
  parentID: z.string().optional().catch(undefined),
  finish: z.string().optional(),
  error: Failure.optional(),
  /** `true` on a compaction's summary. On a user's message it holds diffs. */
  summary: z.unknown().optional(),
})
export type MessageInfo = z.infer<typeof MessageInfo>

export const FilePart = z.object({
  type: z.literal('file'),
  mime: z.string(),
  url: z.string(),
  filename: z.string().optional(),
})
export type FilePart = z.infer<typeof FilePart>

export const ToolPart = z.object({
  type: z.literal('tool'),
  tool: z.string(),
  callID: z.string(),
  state: z.object({
    /** `pending` means that the model is still writing the input. */
    status: z.enum(['pending', 'running', 'completed', 'error']),
    input: z.unknown().optional(),
    output: z.string().optional(),
    error: z.string().optional(),
    metadata: Json.catch({}),
    attachments: z.array(FilePart).catch([]),
  }),
})
export type ToolPart = z.infer<typeof ToolPart>

export const NativePart = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('text'),
    text: z.string(),
    synthetic: z.boolean().optional(),
    ignored: z.boolean().optional(),
  }),
  z.object({ type: z.literal('reasoning'), text: z.string() }),
  z.object({ type: z.literal('subtask'), prompt: z.string(), command: z.string().optional() }),
  z.object({ type: z.enum(['step-start', 'step-finish', 'snapshot', 'patch', 'agent', 'retry', 'compaction']) }),
  FilePart,
  ToolPart,
])
export type NativePart = z.infer<typeof NativePart>

/** The calls whose input is complete. */
export function startedCalls(parts: readonly Record<string, unknown>[]): ToolPart[] {
  return parts
    .filter(({ type }) => type === 'tool')
    .flatMap((part) => ToolPart.safeParse(part).data ?? [])
    .filter(({ state }) => state.status !== 'pending')
}

/** A `!command` is marked completed just before its call is. */
export function isStreaming(info: MessageInfo, calls: readonly ToolPart[]): boolean {
  if (info.role === 'user' || info.error) return false
  return info.time.completed === undefined || calls.some(({ state }) => state.status === 'running')
}
