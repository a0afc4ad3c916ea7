// Messages of 1.x in the shape that 2.x imports. A new session is composed for 1.x and takes the same way.
import { z } from 'zod'
import { partsOf, textOf } from '../../../../model/message.ts'
import { CARRIED } from '../entries.ts'
import type { Json } from '../json.ts'
import { toMessages } from '../v1/messages.ts'
import { countsOf } from '../v1/native-call.ts'
import type { Whole } from '../v1/rows.ts'
import { type Failure, MessageInfo, NativePart, type ToolPart } from '../v1/schema.ts'
import { isAbort } from '../v1/status.ts'

const TOOL_NAMES = new Map([
  ['bash', 'shell'],
  ['task', 'subagent'],
  ['apply_patch', 'patch'],
])
const FILE_TOOLS = ['read', 'write', 'edit']

const Finish = z.enum(['stop', 'length', 'tool-calls', 'content-filter', 'error', 'unknown'])
const PatchedFiles = z.array(z.object({ type: z.string(), relativePath: z.string(), patch: z.string() })).catch([])

/** Gives nothing for a message that only OpenCode spoke in, such as its request for a summary. */
export function converted({ info: raw, parts: rawParts }: Whole): Json[] {
  const info = MessageInfo.parse(raw)
  const parts = rawParts.flatMap((part) => NativePart.safeParse(part).data ?? [])
  const { said } = toMessages(info, parts, [])
  const { id, time } = info

  if (info.summary === true) {
    const done = { id, type: 'compaction', time, status: 'completed', reason: 'auto' }
    return partsOf([said], 'summary').map(({ text }) => ({ ...done, summary: text }))
  }
  if (info.role === 'user') {
    const files = partsOf([said], 'image').map(({ data, mediaType: mime }) => ({
      data,
      mime,
      source: { type: 'inline' },
    }))
    return said.parts.length > 0 ? [{ id, type: 'user', time, text: textOf(said), files }] : []
  }
  const reply = {
    id,
    type: 'assistant',
    time,
    agent: raw.agent ?? 'build',
    model: { id: info.modelID ?? CARRIED, providerID: raw.providerID ?? CARRIED },
    content: parts.flatMap((part) => contentOf(part, time.created)),
    finish: Finish.safeParse(info.finish).data,
    error: info.error && failureOf(info.error),
  }
  return [reply]
}

function failureOf(failure: Failure): Json {
  const { message = failure.name, statusCode: status } = failure.data
  return { type: isAbort(failure) ? 'aborted' : 'provider.error', message, status }
}

function contentOf(part: NativePart, created: number): Json[] {
  if (part.type === 'text' || part.type === 'reasoning') return [{ type: part.type, text: part.text }]
  if (part.type !== 'tool' || part.state.status === 'pending') return []
  const name = TOOL_NAMES.get(part.tool) ?? part.tool
  const state = { ...outcomeOf(part), input: inputOf(part), metadata: metadataOf(part) }
  return [{ type: 'tool', id: part.callID, name, state, time: { created } }]
}

function outcomeOf({ state: { status, output = '', error = '', attachments } }: ToolPart): Json {
  if (status === 'error') return { status, error: { type: 'tool.execution', message: error } }
  const files = attachments.map(({ url: uri, mime }) => ({ type: 'file', uri, mime }))
  return { status, content: [{ type: 'text', text: output }, ...files] }
}

function inputOf({ tool, state }: ToolPart): Json {
  const input = z.looseObject({}).catch({}).parse(state.input)
  const renamed = (from: string, to: string): Json => ({ ...input, [from]: undefined, [to]: input[from] ?? input[to] })
  if (FILE_TOOLS.includes(tool)) return renamed('filePath', 'path')
  return tool === 'task' ? renamed('subagent_type', 'agent') : input
}

/** What the screen draws from, and what a reader needs back. */
function metadataOf(part: ToolPart): Json {
  const { exit, sessionId, handshakeAction, diff, files } = part.state.metadata
  const changes =
    typeof diff === 'string' && part.tool === 'edit'
      ? [fileChange(String(inputOf(part).path), diff)]
      : PatchedFiles.parse(files).map(({ relativePath, patch, type }) => fileChange(relativePath, patch, type))
  return { exit, sessionID: sessionId, handshakeAction, files: changes.length > 0 ? changes : undefined }
}

function fileChange(file: string, patch: string, type = 'update'): Json {
  const status = { add: 'added', delete: 'deleted' }[type] ?? 'modified'
  return { file, patch, status, ...countsOf(patch) }
}
