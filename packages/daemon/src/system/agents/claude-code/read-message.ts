import { type Message, only, type Part, partsOf, textOf } from '../../../model/message.ts'
import type { StatusReport } from '../../../model/status.ts'
import { INTERRUPTED, REPLIED, unlessBlank } from '../parts.ts'
import { QUESTIONS } from './actions.ts'
import { errorStatus } from './errors.ts'
import { elementsOf, withoutInjections } from './markup.ts'
import { commandIn, isRequestingCommand } from './read-commands.ts'
import { notificationsIn } from './read-jobs.ts'
import { blocksOf, partsOfContent } from './read-parts.ts'
import { isInjected, ownWords, promptOf } from './read-prompt.ts'
import { SUMMARY_OPENING, summaryIn } from './read-summary.ts'
import type { ChainRecord, Content } from './schema.ts'

/** What a chain record adds to the conversation, and what it shows of the session's status. */
export interface Meaning {
  message?: Message
  status?: StatusReport
  /** A text of notifications about background work. */
  news?: string
}

const RUNNING: StatusReport = { status: 'running' }
const IDLE: StatusReport = { status: 'idle' }

/** What Claude Code itself writes beside a result. */
const BESIDE_RESULT = /^(\[Request interrupted|Tool loaded\.$)/
const REPORT_TAG = /^(?!command-)[\w-]+-message$/
const DECLINED = "The user doesn't want to"
/** The user's own words inside a result: why they refused a call, or their answers to a question. */
const ANSWER =
  /^(?:The user doesn't want to[^\n]*?the user said:|User has answered your questions?:|Your questions have been answered:)(.*?)(?:\. You can now continue.*|\n\nNote: The user's next message.*)?$/s

export function meaningOf(record: ChainRecord): Meaning {
  const { type, message, attachment, subtype } = record
  if (type === 'assistant' && message) return ofReply(record, message)
  if (type === 'user' && message) return ofUserRecord(record, message.content)
  // A prompt typed while the agent works has no user record.
  if (attachment?.type === 'queued_command' && attachment.prompt) {
    const {
      prompt,
      isMeta,
      commandMode = 'prompt',
      origin = commandMode === 'prompt' ? undefined : { kind: commandMode },
    } = attachment
    return ofUserRecord({ ...record, origin, isMeta }, prompt)
  }
  if (record.origin?.kind === 'auto-continuation') return { status: RUNNING }
  if (subtype === 'local_command') return ofLocalCommand(record)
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

function ofLocalCommand({ content = '' }: ChainRecord): Meaning {
  const text = commandIn(content)
  return text && isRequestingCommand(text) ? { message: only('user', { type: 'text', text }) } : {}
}

function ofUserRecord(record: ChainRecord, content: Content): Meaning {
  const blocks = blocksOf(content).map((block) =>
    block.type === 'text' ? { ...block, text: withoutInjections(block.text) } : block,
  )
  const parts = partsOfContent(blocks)
  if (parts.some(({ type }) => type === 'tool_result')) return ofResults(record, parts)

  const text = textOf({ role: 'user', parts })
  const isTyped = record.origin?.kind === 'human'
  if (record.isCompactSummary || (!isTyped && !record.isMeta && SUMMARY_OPENING.test(text)))
    return { message: only('system', { type: 'summary', text: summaryIn(text) }) }
  if (text.startsWith('[Request interrupted')) return { message: only('system', INTERRUPTED), status: IDLE }

  const isNews = (part: Part): boolean => !isTyped && part.type === 'text' && notificationsIn(part.text).length > 0
  const news = textOf({ role: 'user', parts: parts.filter(isNews) })
  const message =
    promptOf(
      record,
      parts.filter((part) => !isNews(part)),
    ) ?? reportIn(text)
  // Claude Code goes on by itself once a limit has reset. A command may be one that never reaches the model.
  const asks = message?.role === 'system' || (message?.role === 'user' && !commandIn(text))
  const goesOn = asks || news || record.origin?.kind === 'auto-continuation'
  return { message, news, status: goesOn ? RUNNING : undefined }
}

function isPlainResult(part: Part): boolean {
  return part.type === 'tool_result' && !part.output.startsWith(DECLINED) && !ANSWER.test(part.output)
}

/** What other agents wrote to this one. Their signals to each other are JSON. */
function reportIn(text: string): Message | undefined {
  const reports = elementsOf(text).elements.filter(({ name, body }) => REPORT_TAG.test(name) && /^[^{]/.test(body))
  const said = reports.map(({ body }) => body).join('\n\n')
  return said
    ? only('system', { type: 'notice', kind: 'finished', text: `Another agent reported:\n${said}` })
    : undefined
}

function ofResults(record: ChainRecord, parts: Part[]): Meaning {
  if (parts.every(isPlainResult)) return { message: { role: 'tool', parts }, status: RUNNING }
  const marked = parts.flatMap((part): Part[] => {
    if (part.type === 'text')
      return isInjected(record) || BESIDE_RESULT.test(part.text) ? [] : unlessBlank('text', ownWords(part.text))
    return [part.type === 'tool_result' && part.output.startsWith(DECLINED) ? { ...part, declined: true } : part]
  })
  const answers = parts.flatMap((part) => (part.type === 'tool_result' && ANSWER.exec(part.output)?.[1]?.trim()) || [])
  if (answers.length > 0) {
    return {
      message: { role: 'user', parts: [...marked, { type: 'text', text: answers.join('\n') }] },
      status: RUNNING,
    }
  }
  // Words beside a result are the user's, typed while refusing or approving the call.
  const spoke = marked.some(({ type }) => type === 'text')
  return { message: { role: spoke ? 'user' : 'tool', parts: marked }, status: RUNNING }
}
