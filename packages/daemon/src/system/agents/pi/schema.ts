import { z } from 'zod'
import { optionalText } from '../lenient.ts'

/** The provider and model of the replies in a restored session. No such model exists, so Pi never switches to it. */
export const RESTORED = { provider: 'handshake', model: 'restored' }

export const Header = z.object({
  type: z.literal('session'),
  id: z.string().min(1),
  timestamp: optionalText,
  cwd: optionalText,
  /** The path of the session that this one was forked from. Version 1 calls it `branchedFrom`. */
  parentSession: optionalText,
  branchedFrom: optionalText,
  /** Only in version 1. */
  modelId: optionalText,
})
export type Header = z.infer<typeof Header>

/** An entry's place in the tree. Version 1 is a plain list, with neither id. */
export const Link = z.object({
  type: z.string().catch('(no type)'),
  id: optionalText,
  parentId: z.string().nullish().catch(undefined),
  timestamp: optionalText,
})
export type Link = z.infer<typeof Link>

const Block = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('thinking'), thinking: z.string() }),
  z.object({ type: z.literal('image'), data: z.string(), mimeType: z.string() }),
  z.object({ type: z.literal('toolCall'), id: z.string(), name: z.string(), arguments: z.unknown().optional() }),
  z.object({ type: z.literal('unknown') }),
])
export type Block = z.infer<typeof Block>

const Content = z.union([
  z.string().transform((text): Block[] => [{ type: 'text', text }]),
  z.array(Block.catch({ type: 'unknown' })),
])

const NativeMessage = z.discriminatedUnion('role', [
  z.object({ role: z.literal('user'), content: Content }),
  z.object({
    role: z.literal('assistant'),
    content: Content,
    provider: optionalText,
    model: optionalText,
    stopReason: optionalText,
    errorMessage: optionalText,
  }),
  z.object({
    role: z.literal('toolResult'),
    toolCallId: z.string(),
    content: Content,
    isError: z.boolean().catch(false),
  }),
  z.object({
    role: z.literal('bashExecution'),
    command: z.string(),
    output: z.string().catch(''),
    exitCode: z.number().catch(0),
    cancelled: z.boolean().catch(false),
    excludeFromContext: z.boolean().catch(false),
  }),
  /** An extension's context, which version 2 calls `hookMessage`, and the system prompt, which Pi 1.x stores. */
  z.object({ role: z.enum(['custom', 'hookMessage', 'system']) }),
])
export type NativeMessage = z.infer<typeof NativeMessage>

export const Body = z.discriminatedUnion('type', [
  z.object({ type: z.literal('message'), message: NativeMessage }),
  z.object({ type: z.enum(['compaction', 'branch_summary']), summary: z.string() }),
  z.object({ type: z.literal('model_change'), modelId: z.string() }),
  z.object({ type: z.literal('session_info'), name: optionalText }),
  z.object({ type: z.enum(['thinking_level_change', 'custom', 'custom_message', 'label']) }),
])
export type Body = z.infer<typeof Body>
