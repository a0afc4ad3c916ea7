// Response items are what the model received. They are the conversation; events only add what they lack.
import { isObject } from '@handshake/core/files'
import { z } from 'zod'
import { ActionShape } from '../../../model/action-shape.ts'
import type { Change } from '../../../model/change.ts'
import type { Image, Text } from '../../../model/message.ts'
import { ASKING, statusAt } from '../parts.ts'
import { Blocks, jsonOrText, partsOfBlocks } from './content.ts'
import { readPrompt } from './prompt.ts'
import { digest, type Fields, reading, recall, remember, say, type Thread, unknown } from './thread.ts'
import { toolCall } from './tool-calls.ts'
import { resultOf, unwrap } from './tool-results.ts'

const Message = z.object({
  id: z.string().nullish(),
  role: z.string(),
  content: Blocks,
  internal_chat_message_metadata_passthrough: z
    .object({ content_item_kinds: z.array(z.string()).optional() })
    .nullish(),
})
const Reasoning = z.object({ summary: Blocks.nullish(), content: Blocks.nullish() })
const Call = z.object({
  call_id: z.string(),
  name: z.string(),
  namespace: z.string().nullish(),
  arguments: z.unknown().optional(),
  input: z.string().optional(),
})
const LocalShellCall = z.object({ call_id: z.string(), action: z.unknown() })
const CallOutput = z.object({ call_id: z.string(), output: z.union([z.string(), Blocks]) })
const AgentMail = z.object({ content: Blocks })
/** What a restore put beside a call or its output, because Codex's tools cannot say it exactly. */
const Carried = z.object({ action: ActionShape.optional(), isError: z.boolean().optional() })

const BOOKKEEPING = new Set([
  'additional_tools',
  'compaction',
  'compaction_summary',
  'compaction_trigger',
  'configuration_update',
  'context_compaction',
  'ghost_snapshot',
  'tool_search_call',
  'tool_search_output',
])

export function readItem(thread: Thread, item: Fields, record: Fields): Change[] {
  switch (item.type) {
    case 'message':
      // The reply to a compaction request comes again in the `compacted` record.
      if (isObject(record.metadata) && record.metadata.compaction_output) return []
      return reading(Message, item, (message) => readMessage(thread, message))
    case 'reasoning':
      return reading(Reasoning, item, ({ summary, content }) => {
        const text = textOfBlocks(summary?.length ? summary : (content ?? []))
        return say(thread, 'assistant', text ? [{ type: 'reasoning', text }] : [])
      })
    case 'function_call':
    case 'custom_tool_call':
      return reading(Call, item, (call) => readCall(thread, call, record))
    case 'local_shell_call':
      return reading(LocalShellCall, item, (call) =>
        say(thread, 'assistant', [toolCall(call.call_id, 'local_shell', call.action)]),
      )
    case 'function_call_output':
    case 'custom_tool_call_output':
      // Context, such as the current goal, also comes as the named output of a call that was never made.
      if (item.call_id === undefined && typeof item.name === 'string') return []
      return reading(CallOutput, item, (output) => readOutput(thread, output, record))
    case 'web_search_call':
      return hostedCall(thread, 'web_search', item.action ?? {}, [])
    case 'image_generation_call': {
      const image = { data: typeof item.result === 'string' ? item.result : undefined, mimeType: 'image/png' }
      return hostedCall(thread, 'image_generation', { prompt: item.revised_prompt }, partsOfBlocks([image]))
    }
    case 'agent_message':
      return reading(AgentMail, item, ({ content }) => readMail(thread, textOfBlocks(content)))
    default:
      return BOOKKEEPING.has(String(item.type)) ? [] : unknown(`response_item/${String(item.type)}`)
  }
}

function readMessage(thread: Thread, message: z.infer<typeof Message>): Change[] {
  if (message.role === 'assistant') return say(thread, 'assistant', partsOfBlocks(message.content))
  if (message.role !== 'user') return []
  const kinds = message.internal_chat_message_metadata_passthrough?.content_item_kinds
  return readPrompt(thread, message.content, kinds ?? [], message.id ?? '')
}

function readCall(thread: Thread, call: z.infer<typeof Call>, record: Fields): Change[] {
  const said = say(thread, 'assistant', [
    toolCall(call.call_id, nameOf(call), inputOf(call), carriedBy(record)?.action),
  ])
  if (call.name !== 'request_user_input') return said
  thread.question = call.call_id
  return [...said, ...statusAt(thread.time, ASKING)]
}

function nameOf({ namespace, name }: z.infer<typeof Call>): string {
  return namespace?.startsWith('mcp__') ? `${namespace.replace(/__$/, '')}__${name}` : name
}

function inputOf(call: z.infer<typeof Call>): unknown {
  if (call.input !== undefined) return { input: call.input }
  return typeof call.arguments === 'string' ? jsonOrText(call.arguments) : (call.arguments ?? {})
}

function readOutput(thread: Thread, { call_id: callId, output }: z.infer<typeof CallOutput>, record: Fields): Change[] {
  const result = unwrap(partsOfBlocks(typeof output === 'string' ? [{ text: output }] : output))
  if (recall(thread.failed, (id) => id === callId) || carriedBy(record)?.isError) result.failed = true
  if (thread.nested.length > 0 && Array.isArray(output)) {
    const nested = thread.nested.splice(0)
    const own = result.parts.filter((part) => part.type !== 'text' || (part.text && !echoes(part.text, nested)))
    result.parts = own.length > 0 ? own : [{ type: 'text', text: 'The output is that of the calls the script made.' }]
  }
  // Only paginated files, which have ordinals, record the end of a command that outlives its call.
  if (result.running && record.ordinal !== undefined) remember(thread.running, { callId })
  result.running = thread.running.some((work) => work.callId === callId)
  const said = say(thread, 'tool', [resultOf(callId, result)])
  if (thread.question !== callId) return said
  thread.question = undefined
  return [...said, ...statusAt(thread.time, { status: 'running' })]
}

/** Scripts mostly print what their nested calls gave, bare or as the whole result object. */
function echoes(text: string, nested: string[]): boolean {
  const value = text.startsWith('{"') ? jsonOrText(text) : undefined
  return nested.includes(digest(isObject(value) && typeof value.output === 'string' ? value.output : text))
}

/** A tool that the provider ran. It has no output record, and often no id. */
function hostedCall(thread: Thread, name: string, input: unknown, parts: (Text | Image)[]): Change[] {
  const id = `${name}_${thread.last ?? ''}`
  return [
    ...say(thread, 'assistant', [toolCall(id, name, input)]),
    ...say(thread, 'tool', [resultOf(id, { parts, failed: false })]),
  ]
}

/** Mail between agents. A subagent's task is its prompt, unless the provider encrypted it. */
function readMail(thread: Thread, mail: string): Change[] {
  const [envelope = '', kind] = /^Message Type: (\w+)\n.*?Payload:\n/s.exec(mail) ?? []
  const text = mail.slice(envelope.length).trim()
  if (!text) return []
  if (kind === 'FINAL_ANSWER') {
    const sender = /^Sender: (.+)$/m.exec(envelope)?.[1]
    const callId = thread.running.find(({ agent }) => agent !== undefined && agent === sender)?.callId
    return say(thread, 'system', [{ type: 'notice', kind: 'finished', text, ...(callId && { callId }) }])
  }
  return thread.subagent ? say(thread, 'user', [{ type: 'text', text }]) : []
}

function carriedBy(record: Fields): z.infer<typeof Carried> | undefined {
  return record.handshake === undefined ? undefined : Carried.safeParse(record.handshake).data
}

function textOfBlocks(blocks: Blocks): string {
  return blocks.flatMap(({ text }) => text || []).join('\n\n')
}
