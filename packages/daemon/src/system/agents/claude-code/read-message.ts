import { type Message, only, type Part, partsOf, textOf } from '../../../model/message.ts'
import type { StatusReport } from '../../../model/status.ts'
import { INTERRUPTED, REPLIED, shellCall } from '../parts.ts'
import { QUESTIONS } from './actions.ts'
import { errorStatus } from './errors.ts'
import { partsOfContent, tagged, withoutInjections } from './read-parts.ts'
import type { ChainRecord, Content } from './schema.ts'

/** What a chain record adds to the conversation, and what it shows of the session's status. */
export interface Meaning {
  message?: Message
  status?: StatusReport
}

const RUNNING: StatusReport = { status: 'running' }
const IDLE: StatusReport = { status: 'idle' }

/** Commands that steer Claude Code itself, and ask nothing of the model. */
const LOCAL_COMMANDS =
  /^\/(add-dir|agents|branch|clear|compact|config|context|copy|cost|doctor|effort|exit|export|extra-usage|fast|help|hooks|ide|login|logout|mcp|memory|model|permissions|plugin|quit|rate-limit-options|rename|resume|rewind|skills|stats|status|tasks|theme|upgrade|usage|usage-credits|vim)$/

const DECLINED = "The user doesn't want to"
/** The user's own words inside a result: why they refused a call, or their answers to a question. */
const ANSWER =
  /^(?:The user doesn't want to[^\n]*?the user said:|User has answered your questions?:|Your questions have been answered:)(.*?)(?:\. You can now continue.*|\n\nNote: The user's next message.*)?$/s

export function meaningOf(record: ChainRecord): Meaning {
  const { type, message, attachment, subtype } = record
  if (type === 'assistant' && message) return ofReply(record, message)
  if (type === 'user' && message && !record.isMeta) return ofUserRecord(record, message.content)
  // Claude Code goes on by itself once a limit has reset.
  if (record.origin?.kind === 'auto-continuation') return { status: RUNNING }
  // A prompt typed while the agent works has no user record.
  if (attachment?.type === 'queued_command' && attachment.prompt && !attachment.isMeta) {
    return ofUserRecord({ ...record, origin: attachment.origin }, attachment.prompt)
  }
  return subtype === 'turn_duration' ? { status: IDLE } : {}
}

function ofReply(record: ChainRecord, { content, model, stop_reason }: NonNullable<ChainRecord['message']>): Meaning {
  const message: Message = { role: 'assistant', parts: partsOfContent(content) }
  const text = textOf(message)
  if (record.isApiErrorMessage) {
    return {
      message: only('system', { type: 'notice', kind: 'error', text }),
      status: errorStatus(record, text),
    }
  }
  if (model === '<synthetic>' || message.parts.length === 0) return {}

  const calls = partsOf([message], 'tool_call')
  if (calls.some(({ name }) => QUESTIONS.includes(name)))
    return { message, status: { status: 'waiting', reason: 'question' } }
  // Null means that the reply was still streaming when this block was written.
  const goesOn = !text || calls.length > 0 || stop_reason === null || stop_reason === 'tool_use'
  return { message, status: goesOn ? RUNNING : REPLIED }
}

function ofUserRecord(record: ChainRecord, content: Content): Meaning {
  const parts = partsOfContent(content).flatMap((part): Part | [] => {
    if (part.type !== 'text') return part
    const text = withoutInjections(part.text)
    return text ? { type: 'text', text } : []
  })
  const message: Message = { role: 'user', parts }
  const text = textOf(message)

  if (parts.some(({ type }) => type === 'tool_result')) return ofResults(record, parts, text)
  if (record.isCompactSummary) return { message: only('system', { type: 'summary', text: summaryIn(text) }) }
  if (text.startsWith('[Request interrupted')) return { message: only('system', INTERRUPTED), status: IDLE }
  const markup = text.startsWith('<') ? ofMarkup(record, text) : undefined
  if (markup) return markup
  const fromPerson = (record.origin?.kind ?? 'human') === 'human' || record.isSidechain
  return parts.length > 0 && fromPerson ? { message, status: RUNNING } : {}
}

function ofResults({ toolUseResult }: ChainRecord, parts: Part[], text: string): Meaning {
  const background = Boolean(toolUseResult?.isAsync || toolUseResult?.backgroundTaskId)
  const marked = parts.map((part) => {
    if (part.type !== 'tool_result') return part
    return { ...part, ...(background && { background }), ...(part.output.startsWith(DECLINED) && { declined: true }) }
  })
  const answers = parts.flatMap((part) => (part.type === 'tool_result' && ANSWER.exec(part.output)?.[1]?.trim()) || [])
  if (answers.length > 0) {
    return {
      message: { role: 'user', parts: [...marked, { type: 'text', text: answers.join('\n') }] },
      status: RUNNING,
    }
  }
  // Words beside a result are the user's, typed while refusing or approving the call.
  const spoke = text !== '' && !text.startsWith('[Request interrupted')
  return {
    message: spoke
      ? { role: 'user', parts: marked }
      : { role: 'tool', parts: marked.filter(({ type }) => type !== 'text') },
    status: RUNNING,
  }
}

/** The user records in which Claude Code writes down commands and notifications. */
function ofMarkup({ uuid, parentUuid }: ChainRecord, text: string): Meaning | undefined {
  if (text.startsWith('<local-command-')) return {}
  if (text.startsWith('<command-')) {
    const name = tagged(text, 'command-name') ?? ''
    if (!name || LOCAL_COMMANDS.test(name)) return {}
    return { message: only('user', { type: 'text', text: `${name} ${tagged(text, 'command-args') ?? ''}`.trim() }) }
  }
  if (text.startsWith('<bash-input>')) {
    const command = tagged(text, 'bash-input') ?? ''
    return { message: only('assistant', shellCall(uuid, 'Bash', command)) }
  }
  if (text.startsWith('<bash-std')) {
    const output = [tagged(text, 'bash-stdout'), tagged(text, 'bash-stderr')].filter(Boolean).join('\n')
    return { message: only('tool', { type: 'tool_result', callId: parentUuid ?? '', output }) }
  }
  if (text.startsWith('<task-notification>')) {
    const said =
      [tagged(text, 'summary'), tagged(text, 'result')].filter(Boolean).join('\n') || 'A background task finished'
    return {
      message: only('system', { type: 'notice', kind: 'finished', text: said, callId: tagged(text, 'tool-use-id') }),
      status: RUNNING,
    }
  }
  return undefined
}

/** The summary itself, without the instructions that Claude Code wraps it in. */
function summaryIn(text: string): string {
  const body = withoutInjections(text.replace(/^This session is being continued from .*\n+/, ''))
  const [summary = ''] = body.split(
    /\n(?=If you need specific details from before compaction|Please continue the conversation from where)/,
  )
  return summary.trim() || text
}
