import { attached } from '../../../model/attachment.ts'
import { type Message, only, type Part, type ToolCall } from '../../../model/message.ts'
import type { StatusReport } from '../../../model/status.ts'
import { ASKING, attachedData, INTERRUPTED, REPLIED, summaryOf, toolResult, unlessBlank } from '../parts.ts'
import { errorStatus } from '../provider-errors.ts'
import { actionOf } from './actions.ts'
import type { Attachment, DataOf, Event } from './schema.ts'

/** What an event adds to the conversation, and what it shows of the session's status. */
export interface Meaning {
  message?: Message
  status?: StatusReport
}

const RUNNING: StatusReport = { status: 'running' }
const WENT_WELL = /\n?<shellId: \S+ completed with exit code 0>$/
const REJECTED = /^The user rejected this tool call/
const FINISHED = /^(?:agent|shell|shell_detached|workflow)_completed$/

export function meaningOf({ type, data }: Event, time: number | undefined, isSubagent: boolean): Meaning {
  switch (type) {
    case 'user.message':
      return ofPrompt(data, isSubagent)
    case 'assistant.message':
      return ofReply(data)
    case 'tool.user_requested':
      return { message: only('assistant', callOf(data.toolCallId, data.toolName, data.arguments)) }
    case 'tool.execution_complete':
      return ofResult(data)
    case 'permission.requested':
      return { status: { status: 'waiting', reason: 'permission' } }
    case 'permission.completed':
      return { message: said(unlessBlank('text', data.result?.feedback ?? '')), status: RUNNING }
    case 'system.notification': {
      const text = data.content.replace(/<\/?system_notification>/g, '').trim()
      return FINISHED.test(data.kind.type)
        ? { message: only('system', { type: 'notice', kind: 'finished', text }) }
        : {}
    }
    case 'session.compaction_complete':
      return data.success && data.summaryContent ? { message: only('system', summaryOf(data.summaryContent)) } : {}
    case 'session.task_complete':
      return data.success === false ? {} : { status: REPLIED }
    case 'session.error':
      return ofError(data, time)
    case 'subagent.failed':
      return ofError({ message: data.error }, time)
    case 'session.shutdown':
      return { status: { status: 'stopped' } }
    case 'abort':
      return { message: only('system', INTERRUPTED), status: { status: 'idle' } }
    default:
      return {}
  }
}

function ofPrompt(data: DataOf<'user.message'>, isSubagent: boolean): Meaning {
  const { content, attachments, source = 'user', isAutopilotContinuation } = data
  const isSaid = !isAutopilotContinuation && (source === 'user' || (isSubagent && source.startsWith('agent-')))
  const files = attachments.flatMap((each) => partOf(each, content))
  return { message: isSaid ? said([...unlessBlank('text', content), ...files]) : undefined, status: RUNNING }
}

function said(parts: Part[]): Message | undefined {
  return parts.length > 0 ? { role: 'user', parts } : undefined
}

/** Of a file that the prompt mentions, the model is only given the path. */
function partOf({ displayName, path, url, mimeType, data, text }: Attachment, prompt: string): Part[] {
  const name = displayName ?? path ?? url ?? ''
  if (data && mimeType) return [attachedData(name, mimeType, data)]
  return text || !prompt.includes(name) ? [attached(name, text)] : []
}

function ofReply(data: DataOf<'assistant.message'>): Meaning {
  const calls = (data.toolRequests ?? []).map((call) => callOf(call.toolCallId, call.name, call.arguments))
  const parts = [...unlessBlank('reasoning', data.reasoningText), ...unlessBlank('text', data.content), ...calls]
  const goesOn = calls.length > 0 || data.phase === 'commentary' || data.chunkIndex < data.chunkCount - 1
  const working = calls.some(({ name }) => name === 'ask_user') ? ASKING : RUNNING
  return { message: parts.length > 0 ? { role: 'assistant', parts } : undefined, status: goesOn ? working : REPLIED }
}

function callOf(id: string, name: string, input: unknown = {}): ToolCall {
  return { type: 'tool_call', id, name, input, action: actionOf(name, input) }
}

function ofResult(data: DataOf<'tool.execution_complete'>): Meaning {
  const { toolCallId, success, isUserRequested, result, error, shellExecution } = data
  const output = (result?.content ?? error?.message ?? '').replace(WENT_WELL, '')
  const blocks = result?.binaryResultsForLlm.length ? result.binaryResultsForLlm : result?.contents
  const images = blocks?.flatMap(({ mimeType: mediaType, data }) =>
    data && mediaType?.startsWith('image/') ? { type: 'image' as const, mediaType, data } : [],
  )
  const details = {
    isError: !success || Boolean(shellExecution?.exitCode),
    declined: REJECTED.test(error?.message ?? ''),
    images,
  }
  return {
    message: only('tool', toolResult(toolCallId, output, details)),
    status: isUserRequested ? undefined : RUNNING,
  }
}

/** Copilot stores an error only once its retries are spent. */
function ofError({ errorType, errorCode, message }: DataOf<'session.error'>, time: number | undefined): Meaning {
  const text = message || 'API error'
  const isLimit = errorType === 'quota' || errorCode === 'user_weekly_rate_limited'
  const status = errorStatus({ message: text, time, isLimit, persists: errorType === 'rate_limit' })
  return { message: only('system', { type: 'notice', kind: 'error', text }), status }
}
