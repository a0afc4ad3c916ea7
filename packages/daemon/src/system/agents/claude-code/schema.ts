import { isObject } from '@handshake/core/files'
import { z } from 'zod'
import { lenient, optionalFlag, optionalText } from '../lenient.ts'

const TextBlock = z.object({ type: z.literal('text'), text: z.string() })
const ImageBlock = z.object({
  type: z.literal('image'),
  source: z.object({ media_type: z.string(), data: z.string() }),
})
const other = { type: 'other' } as const
const Other = z.object({ type: z.literal('other') })

const Inner = z.discriminatedUnion('type', [TextBlock, ImageBlock, Other]).catch(other)

const KNOWN_BLOCKS = ['text', 'thinking', 'tool_use', 'tool_result']
/** Blocks such as a server tool's are left out on purpose, and so is an image that is only linked. */
const isForeign = (block: unknown): boolean =>
  isObject(block) &&
  typeof block.type === 'string' &&
  !KNOWN_BLOCKS.includes(block.type) &&
  (block.type !== 'image' || (isObject(block.source) && block.source.type !== 'base64'))

const KnownBlock = z.discriminatedUnion('type', [
  TextBlock,
  ImageBlock,
  z.object({
    type: z.literal('document'),
    title: optionalText,
    source: lenient(
      z.object({
        type: optionalText,
        media_type: optionalText,
        url: optionalText,
        data: optionalText,
        content: lenient(z.union([z.string(), z.array(Inner)])),
      }),
    ),
  }),
  z.object({ type: z.literal('thinking'), thinking: z.string() }),
  z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: z.unknown().optional() }),
  z.object({
    type: z.literal('tool_result'),
    tool_use_id: z.string(),
    content: z.union([z.string(), z.array(Inner)]).catch(''),
    is_error: optionalFlag,
  }),
  Other,
  z.object({ type: z.literal('malformed') }),
])
const Block = z.union([
  KnownBlock,
  z.unknown().transform((block) => (isForeign(block) ? other : { type: 'malformed' as const })),
])
export type Block = z.infer<typeof Block>

export const Content = z.union([z.string(), z.array(Block)])
export type Content = z.infer<typeof Content>

const Origin = lenient(z.object({ kind: optionalText }))

/** What a tool adds to its result, as far as it tells of background work, a plan or a worktree. */
const Outcome = z.object({
  isAsync: optionalFlag,
  status: optionalText,
  message: optionalText,
  agentId: optionalText,
  taskId: optionalText,
  backgroundTaskId: optionalText,
  task: lenient(z.object({ task_id: optionalText, status: optionalText })),
  agents: lenient(z.record(z.string(), z.object({ status: optionalText }))),
  task_id: optionalText,
  shell_id: optionalText,
  shellId: optionalText,
  plan: optionalText,
  action: optionalText,
  worktreePath: optionalText,
  originalCwd: optionalText,
  restoredCwd: optionalText,
})

const Attachment = z.object({
  type: z.string(),
  prompt: lenient(Content),
  commandMode: optionalText,
  origin: Origin,
  isMeta: optionalFlag,
  taskId: optionalText,
  status: optionalText,
})

/** The records that form the tree. */
export const ChainRecord = z.object({
  type: z.string(),
  uuid: z.string(),
  parentUuid: lenient(z.string().nullable()),
  logicalParentUuid: optionalText,
  sessionId: optionalText,
  timestamp: optionalText,
  cwd: optionalText,
  gitBranch: optionalText,
  entrypoint: optionalText,
  isSidechain: optionalFlag,
  isMeta: optionalFlag,
  isCompactSummary: optionalFlag,
  isApiErrorMessage: optionalFlag,
  error: optionalText,
  apiError: optionalText,
  apiErrorType: optionalText,
  apiErrorIsTransient: optionalFlag,
  quotaLimits: lenient(z.object({ status: z.string(), resetsAt: lenient(z.number()) })),
  subtype: optionalText,
  origin: Origin,
  promptSource: optionalText,
  sourceToolUseID: optionalText,
  planContent: optionalText,
  content: optionalText,
  forkedFrom: lenient(z.object({ sessionId: z.string() })),
  message: lenient(
    z.object({ id: optionalText, model: optionalText, stop_reason: lenient(z.string().nullable()), content: Content }),
  ),
  toolUseResult: lenient(Outcome),
  attachment: lenient(Attachment),
  compactMetadata: lenient(z.object({ preservedMessages: lenient(z.object({ uuids: z.array(z.string()) })) })),
})
export type ChainRecord = z.infer<typeof ChainRecord>

const QueueOperation = z.object({
  type: z.literal('queue-operation'),
  operation: optionalText,
  content: lenient(Content),
  reason: optionalText,
  timestamp: optionalText,
})
export type QueueOperation = z.infer<typeof QueueOperation>

export const SideRecord = z.discriminatedUnion('type', [
  QueueOperation,
  z.object({ type: z.literal('relocated'), relocatedCwd: optionalText }),
  z.object({
    type: z.literal('worktree-state'),
    worktreeSession: lenient(z.object({ worktreePath: optionalText, originalCwd: optionalText })),
  }),
  z.object({ type: z.literal('call-started'), name: z.string(), timestamp: z.string() }),
  z.object({ type: z.literal('custom-title'), customTitle: z.string() }),
  z.object({ type: z.literal('ai-title'), aiTitle: z.string() }),
  z.object({ type: z.literal('summary'), summary: z.string(), leafUuid: optionalText }),
  z.object({ type: z.literal('last-prompt'), leafUuid: optionalText, explicit: optionalFlag }),
])
export type SideRecord = z.infer<typeof SideRecord>

/** Record types that say nothing about the conversation. */
export const BOOKKEEPING =
  /^(api-request.*|file-history-.*|tools-used|atis-latch|cost-state|mode|permission-mode|agent-(name|color|setting)|tag|pr-link|content-replacement|attribution-snapshot|progress)$/
