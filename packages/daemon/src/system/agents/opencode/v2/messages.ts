import { attached } from '../../../../model/attachment.ts'
import type { Message, Notice, Part, ToolResult } from '../../../../model/message.ts'
import { typedBeside } from '../../mentions.ts'
import { attachedData, INTERRUPTED, shellCall, toolResult, unlessBlank } from '../../parts.ts'
import { actionOf } from '../actions.ts'
import { imageAt, type Slots } from '../entries.ts'
import type { Content, Failure, Prompt, Reply, Shell, Tool } from './schema.ts'
import { isAbort } from './status.ts'

/** Where the whole of a long output goes, within the data folder. Nothing else there is ever saved. */
export const SIDE_FILE = /(?:tool-output\/tool_\w+|shell\/[\w-]+\/sh_\w+\.out)/

const SAVED_TO = new RegExp(`^\\[showing .*; full output saved to .*/(${SIDE_FILE.source})\\]$`, 'm')
const SUBAGENT_PREAMBLE = /^You are a subagent spawned by another session\.\n/
const DECLINED = 'The user declined this tool call'

export function promptSlots({ text, files, time }: Prompt): Slots {
  const added = files.flatMap(({ data, mime, name = mime }) => {
    if (mime.startsWith('text/') && text.includes(`@${name}`)) return []
    return data ? attachedData(name, mime, data) : attached(name)
  })
  const parts = [...typedBeside(text.replace(SUBAGENT_PREAMBLE, '')), ...added]
  return { said: { role: 'user', parts, time: time.created } }
}

export function replySlots({ time, error, retry }: Reply, content: readonly Content[]): Required<Slots> {
  const { created, completed = created } = time
  const results = content.flatMap((each) => (each.type === 'tool' && hasEnded(each) ? result(each) : []))
  return {
    said: { role: 'assistant', parts: content.flatMap(said), time: created },
    results: { role: 'tool', parts: results, time: completed },
    notice: noticeOf(retry ? undefined : error, completed),
  }
}

export function shellSlots({ shellID: id, command, status, exit, output, time }: Shell): Slots {
  const ended = toolResult(id, output?.output ?? '', { isError: exit !== 0 })
  return {
    said: { role: 'assistant', parts: [shellCall(id, 'shell', command)], time: time.created },
    results: { role: 'tool', parts: status === 'running' ? [] : [ended], time: time.completed },
  }
}

export function noticeOf(failure: Failure | undefined, time: number): Message {
  const notice = (it: Failure): Notice =>
    isAbort(it) ? INTERRUPTED : { type: 'notice', kind: 'error', text: it.message }
  return { role: 'system', parts: failure ? [notice(failure)] : [], time }
}

function said(content: Content): Part[] {
  if (content.type !== 'tool') return unlessBlank(content.type, content.text)
  const { id, name, state } = content
  if (state.status === 'streaming') return []
  const action = actionOf(name, state)
  return [{ type: 'tool_call', id, name, input: state.input, ...(action && { action }) }]
}

function hasEnded({ state }: Tool): boolean {
  return state.status === 'completed' || state.status === 'error'
}

function result({ id, state: { status, content, error, metadata } }: Tool): ToolResult {
  const texts = content.flatMap((each) => (each.type === 'text' ? each.text : []))
  const images = content.flatMap((each) => (each.type === 'file' && imageAt(each.uri, each.mime)) || [])
  const output = [...texts, ...(error ? [error.message] : [])].join('\n')
  const isError = status === 'error' || Boolean(metadata.exit || metadata.signal || metadata.timeout)
  const file = metadata.truncated === true ? SAVED_TO.exec(output)?.[1] : undefined
  const declined = error?.message === DECLINED || error?.type === 'permission.rejected'
  return toolResult(id, output, { isError, declined, images, file, background: metadata.status === 'running' })
}
