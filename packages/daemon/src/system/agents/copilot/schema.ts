import { z } from 'zod'
import { lenient, optionalFlag, optionalText } from '../lenient.ts'
import { NAMED, Naming } from './workspace.ts'

export const Envelope = z.object({
  type: z.string().catch('(no type)'),
  id: optionalText,
  timestamp: optionalText,
  /** The subagent that it belongs to. Older releases only name the call that started it. */
  agentId: optionalText,
  data: lenient(z.object({ parentToolCallId: optionalText })),
})

const Place = z.object({ cwd: optionalText, branch: optionalText })

const Attachment = z.object({
  displayName: optionalText,
  path: optionalText,
  url: optionalText,
  mimeType: optionalText,
  data: optionalText,
  /** Of a selection in an editor. */
  text: optionalText,
})
export type Attachment = z.infer<typeof Attachment>
const Attachments = z.array(Attachment.catch({})).catch([])

const Call = z.object({ toolCallId: z.string(), name: z.string(), arguments: z.unknown().optional() })

function event<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  data: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type>; data: z.ZodObject<Shape> }> {
  return z.object({ type: z.literal(type), data: z.object(data) })
}

export const Event = z.discriminatedUnion('type', [
  event('session.start', { context: lenient(Place), startTime: optionalText }),
  event('session.resume', { context: lenient(Place) }),
  event('session.shutdown', {}),
  event('session.context_changed', Place.shape),
  event('session.info', { infoType: optionalText, message: z.string().catch('') }),
  event('session.error', { errorType: optionalText, errorCode: optionalText, message: z.string().catch('') }),
  event('session.compaction_complete', { success: optionalFlag, summaryContent: optionalText }),
  event('session.task_complete', { success: optionalFlag }),
  event('user.message', {
    content: z.string(),
    attachments: Attachments,
    source: optionalText,
    isAutopilotContinuation: optionalFlag,
  }),
  event('assistant.message', {
    content: z.string().catch(''),
    reasoningText: z.string().catch(''),
    model: optionalText,
    toolRequests: z.array(Call).nullish(),
    phase: optionalText,
    chunkIndex: z.number().catch(0),
    chunkCount: z.number().catch(1),
  }),
  event('tool.user_requested', { toolCallId: z.string(), toolName: z.string(), arguments: z.unknown().optional() }),
  event('tool.execution_complete', {
    toolCallId: z.string(),
    success: z.boolean().catch(true),
    isUserRequested: optionalFlag,
    result: lenient(z.object({ content: optionalText, binaryResultsForLlm: Attachments, contents: Attachments })),
    error: lenient(z.object({ message: optionalText })),
    shellExecution: lenient(z.object({ exitCode: z.number() })),
  }),
  event('permission.requested', {}),
  event('permission.completed', { result: lenient(z.object({ feedback: optionalText })) }),
  event('system.notification', { content: z.string(), kind: z.object({ type: z.string() }) }),
  event('subagent.started', { agentDescription: optionalText }),
  event('subagent.failed', { error: z.string().catch('') }),
  event('abort', {}),
  event(NAMED, Naming.shape),
])
export type Event = z.infer<typeof Event>
export type DataOf<Type extends Event['type']> = Extract<Event, { type: Type }>['data']

/** The other events in the schema that Copilot ships, none of which is part of the conversation. */
const HOUSEKEEPING = new RegExp(
  `^(?:${[
    '(?:hook|model|mcp|skill|permission|subagent|external_tool|tool_search|human_response)\\..+',
    'system\\.message|tool\\.execution_start|assistant\\.(?:turn_start|turn_end|reasoning|fusion_.+)',
    'session\\.(?:(?:usage|model|mode|fusion|schedule|permissions?|canvas)[_.].+|.+_changed)',
    'session\\.(?:warning|binary_asset|compaction_start|truncation|handoff|context_cleared)',
    'session\\.(?:auto_mode_resolved|completion_receipt|request_body_compression_disabled)',
  ].join('|')})$`,
)

export function isHousekeeping(type: string): boolean {
  return HOUSEKEEPING.test(type)
}
