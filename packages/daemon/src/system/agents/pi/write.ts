import { randomUUID } from 'node:crypto'
import { basename, join } from 'node:path'
import { isObject } from '@handshake/core/files'
import type { Step } from '../../../model/history.ts'
import type { Image, Text } from '../../../model/message.ts'
import type { Draft, Host, RawCopy, Writer } from '../agent.ts'
import { createFile } from '../native-files.ts'
import { parseRecords, toLines } from '../records.ts'
import { fileName, sessionFolder, transcripts } from './locate.ts'
import { RESTORED } from './schema.ts'
import { settingsOf } from './settings.ts'
import { nativeCalls } from './write-calls.ts'

const ZEROS = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }
/** Pi crashes on a reply without this. */
const NO_USAGE = { ...ZEROS, totalTokens: 0, cost: { ...ZEROS, total: 0 } }

export const writer: Writer = {
  write,
  putBack,
  // The settings may name a folder inside the project.
  findWritten: (nativeId, { env, cwd }) =>
    transcripts.at(env, sessionFolder(env, cwd)).find((source) => source.nativeId === nativeId),
}

async function write({ title, history, onNamed }: Draft, { env, cwd }: Host): Promise<string> {
  const id = randomUUID()
  await onNamed?.(id)
  const messages = history.flatMap(messagesOf)
  const start = Date.now() - messages.length - 2
  const { defaultProvider: provider, defaultModel: modelId } = settingsOf(env, cwd)
  const bodies = [
    ...messages.map((message, index) => ({ type: 'message', message: { ...message, timestamp: start + index } })),
    // Pi resumes with the last model named. For one that it lacks, it warns and picks its default.
    ...(provider && modelId ? [{ type: 'model_change', provider, modelId }] : []),
    { type: 'session_info', name: title },
  ]
  const entries = bodies.map((body, index) => ({
    ...body,
    id: entryId(index),
    parentId: index === 0 ? null : entryId(index - 1),
    timestamp: new Date(start + index).toISOString(),
  }))
  const header = { type: 'session', version: 3, id, timestamp: new Date(start).toISOString(), cwd }
  createFile(join(sessionFolder(env, cwd), fileName(id, header.timestamp)), [toLines([header, ...entries])])
  return id
}

function entryId(index: number): string {
  return index.toString(16).padStart(8, '0')
}

function messagesOf(step: Step): object[] {
  if (step.role === 'user') return [{ role: 'user', content: step.parts.map(toBlock) }]

  const calls = step.calls.flatMap(nativeCalls)
  const content = [
    ...(step.text ? [{ type: 'text', text: step.text }] : []),
    ...calls.map(({ id, name, input }) => ({ type: 'toolCall', id, name, arguments: input })),
  ]
  const stopReason = calls.length > 0 ? 'toolUse' : 'stop'
  return [
    { role: 'assistant', content, api: RESTORED.provider, ...RESTORED, usage: NO_USAGE, stopReason },
    ...calls.map(({ id, name, output, images, isError, details }) => ({
      role: 'toolResult',
      toolCallId: id,
      toolName: name,
      content: [{ type: 'text', text: output }, ...images.map(toBlock)],
      details,
      isError,
    })),
  ]
}

function toBlock(part: Text | Image): object {
  return part.type === 'text' ? part : { type: 'image', data: part.data, mimeType: part.mediaType }
}

async function putBack(copies: readonly RawCopy[], { env, cwd }: Host): Promise<void> {
  for (const copy of copies) {
    createFile(join(sessionFolder(env, cwd), basename(copy.source.path)), workingIn(cwd, copy.batches()))
  }
}

/** Pi works in the directory that the header names, wherever it is started. */
function* workingIn(cwd: string, batches: Iterable<Buffer>): Generator<Buffer> {
  let first = true
  for (const batch of batches) {
    const [header] = first ? parseRecords(batch) : []
    first = false
    if (isObject(header) && header.type === 'session' && header.cwd !== cwd) {
      yield toLines([{ ...header, cwd }])
      yield batch.subarray(batch.indexOf('\n') + 1 || batch.length)
    } else yield batch
  }
}
