import { type Message, only, type Part, partsOf, textOf } from '../../../model/message.ts'
import { withoutScratchpad } from '../../../model/scratchpad.ts'
import type { StatusReport } from '../../../model/status.ts'
import { typedBeside } from '../mentions.ts'
import { INTERRUPTED, REPLIED, shellCall, summaryOf, toolResult } from '../parts.ts'
import { errorStatus } from '../provider-errors.ts'
import { actionOf } from './actions.ts'
import type { Block, Body, NativeMessage } from './schema.ts'

/** What an entry adds to the conversation, and what it shows of the session's status. */
export interface Meaning {
  messages: Message[]
  status?: StatusReport
}

export interface Attempt {
  time?: number
  /** How many failed just before it. */
  failures: number
}

/** Pi's default. Nothing in a session marks the last attempt. */
const RETRIES = 3
const TOO_MANY = /\b429\b|rate.?limit|too many requests/i
/** Pi stores `/skill:name words` as the skill's whole text, then the words. */
const SKILL = /^<skill name="([^"]+)" location="[^"]+">\n.*?\n<\/skill>(?:\n\n|$)/s

/** `callId` names the call for a command that the user ran, which has no id of its own. */
export function meaningOf(body: Body, callId: string, attempt: Attempt): Meaning {
  if (body.type === 'message') return ofMessage(body.message, callId, attempt)
  if (body.type === 'compaction') return { messages: [only('system', summaryOf(body.summary))] }
  if (body.type !== 'branch_summary' || !body.summary) return { messages: [] }
  // Not a `summary` part, which would stand for the conversation before it.
  return {
    messages: [
      only('assistant', {
        type: 'text',
        text: `Summary of an abandoned branch:\n\n${withoutScratchpad(body.summary)}`,
      }),
    ],
  }
}

function ofMessage(message: NativeMessage, callId: string, attempt: Attempt): Meaning {
  switch (message.role) {
    case 'user': {
      const parts = toParts(message.content).flatMap((part): Part[] =>
        part.type === 'text' ? typedBeside(asTyped(part.text)) : [part],
      )
      return { messages: parts.length > 0 ? [{ role: 'user', parts }] : [], status: { status: 'running' } }
    }
    case 'assistant':
      return ofReply(message, attempt)
    case 'toolResult': {
      const content: Message = { role: 'tool', parts: toParts(message.content) }
      const result = toolResult(message.toolCallId, textOf(content), {
        isError: message.isError,
        images: partsOf([content], 'image'),
      })
      return { messages: [only('tool', result)], status: { status: 'running' } }
    }
    case 'bashExecution': {
      const { command, output, exitCode, cancelled, excludeFromContext } = message
      // With `!!` the user keeps a command from the model, so it must not reach another one either.
      if (excludeFromContext) return { messages: [] }
      const result = toolResult(callId, output, { isError: cancelled || exitCode !== 0 })
      return { messages: [only('assistant', shellCall(callId, 'bash', command)), only('tool', result)] }
    }
    default:
      return { messages: [] }
  }
}

function ofReply(
  { content, stopReason, errorMessage }: Extract<NativeMessage, { role: 'assistant' }>,
  { time, failures }: Attempt,
): Meaning {
  if (stopReason === 'error') {
    const text = errorMessage || 'API error'
    const status = errorStatus({ message: text, time, persists: failures >= RETRIES && TOO_MANY.test(text) })
    return { messages: [only('system', { type: 'notice', kind: 'error', text })], status }
  }
  const aborted = stopReason === 'aborted'
  // The calls of an aborted reply never ran.
  const parts = toParts(content).filter(({ type }) => !aborted || type !== 'tool_call')
  const messages: Message[] = parts.length > 0 ? [{ role: 'assistant', parts }] : []
  if (aborted) return { messages: [...messages, only('system', INTERRUPTED)], status: { status: 'idle' } }
  return { messages, status: parts.some(({ type }) => type === 'tool_call') ? { status: 'running' } : REPLIED }
}

function asTyped(text: string): string {
  const [skill, name] = SKILL.exec(text) ?? []
  return skill ? `/skill:${name} ${text.slice(skill.length)}`.trimEnd() : text
}

function toParts(blocks: readonly Block[]): Part[] {
  return blocks.flatMap((block): Part | [] => {
    if (block.type === 'unknown') return []
    if (block.type === 'text') return block.text.trim() ? block : []
    if (block.type === 'thinking') return block.thinking.trim() ? { type: 'reasoning', text: block.thinking } : []
    if (block.type === 'image') return { type: 'image', mediaType: block.mimeType, data: block.data }
    const { id, name, arguments: input = {} } = block
    return { type: 'tool_call', id, name, input, action: actionOf(name, input) }
  })
}
